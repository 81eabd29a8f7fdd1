#include "cli/fixing.h"

#include "base/file.h"
#include "cli/outputs.h"
#include "write/report/diff.h"

/* A repair waits for the next round if another has changed the text that it needs. */
enum {
    MOST_ROUNDS = 8
};

static size_t count_repaired(const Report *report)
{
    size_t count = 0;
    EACH (const PlacedFinding, placed, report->findings)
        count += placed->edits.count != 0;
    return count;
}

static bool is_as_read(Arena *arena, const Manuscript *file)
{
    Text now;
    return !file_read(arena, file->name, SOURCES_SIZE_LIMIT, &now) && text_equal(now, file->text);
}

/* A repair may span files, so all are written or none is. Reports a failure. */
static bool write_drafts(Arena *arena, const Drafts *drafts)
{
    ARRAY(Output) outputs = {0};
    EACH (const Draft, draft, *drafts) {
        const char *name = draft->file->name;
        if (!is_as_read(arena, draft->file)) {
            cli_failure("'%s' changed during the check, so nothing more was repaired", name);
            return false;
        }
        PUSH(arena, &outputs, (Output){is_stream(name) ? "./-" : name, draft->text});
    }
    return outputs_write(arena, outputs.items, outputs.count);
}

bool fix_files(Arena *arena, SurveyPlan plan, Report *report, int *status)
{
    size_t repaired = 0;
    plan.project.archive = reading_archive_new(arena);
    for (int round = 0;; round++) {
        Drafts drafts = {0};
        plan.drafts = round < MOST_ROUNDS ? &drafts : NULL;
        if (!survey_run(arena, &plan, report, status) || !write_drafts(arena, &drafts))
            return false;
        if (!drafts.count)
            break;
        repaired += count_repaired(report);
        /* The archive goes by drafts, and has these from when they were confirmed. */
        EACH (const Draft, draft, drafts)
            PUSH(arena, &plan.project.drafts, (FileDraft){draft->file->name, draft->text});
    }
    report->repaired = repaired;
    report->was_repairing = true;
    return true;
}

bool print_fixes(Arena *arena, SurveyPlan plan, Report *report, int *status)
{
    Drafts drafts = {0};
    plan.drafts = &drafts;
    plan.project.archive = reading_archive_new(arena);
    if (!survey_run(arena, &plan, report, status))
        return false;
    EACH (const Draft, draft, drafts)
        diff_print(arena, draft->file->text, &draft->edits, stdout);
    report->repairable = count_repaired(report);
    size_t kept = 0;
    EACH (const PlacedFinding, placed, report->findings)
        if (!placed->edits.count)
            report->findings.items[kept++] = *placed;
    report->findings.count = kept;
    return true;
}
