#include "cli/survey.h"

#include "base/bits.h"
#include "base/file.h"
#include "cli/baseline.h"
#include "cli/bounds.h"
#include "cli/expander.h"
#include "cli/progress.h"
#include "cli/sieve.h"
#include "read/gnu/check.h"
#include "read/msvc/run.h"

#include <unistd.h>

/* What is known of all the statements with one text and contract. */
typedef struct Tally {
    bool is_analysed;
} Tally;

typedef struct Surveyor {
    const SurveyPlan *plan;
    Report *report;
    Arena scratch; /* for one statement */
    Map tallies;
    Sieve sieve;
    FileExpander expander;
    Progress progress;
    Bounds bounds;
    Mending *mending; /* NULL if no repairs are wanted */
    int status;
} Surveyor;

static Text text_and_contract(Arena *arena, const Statement *statement)
{
    Buffer key = {.arena = arena};
    buffer_format(&key, "%d %d %zu ", statement->kind, statement->is_volatile,
                  statement->labels.count);
    if (statement->kind == STATEMENT_UNREADABLE && !statement->template.text.length)
        buffer_format(&key, "%s:%u ", statement->place.file, statement->place.line);
    EACH (const StatementOperand, operand, statement->operands)
        buffer_format(&key, "%s\n", operand->constraint);
    EACH (const Clobber, clobber, statement->clobbers)
        buffer_format(&key, ":%s\n", clobber->name);
    buffer_add(&key, statement->template.text);
    return buffer_text(&key);
}

static void count_statement(Surveyor *surveyor, const Statement *statement, Verdict verdict)
{
    bool is_counted = has_contract(statement);
    Report *report = surveyor->report;
    Text key = text_and_contract(&surveyor->scratch, statement);
    Tally *tally = map_find(&surveyor->tallies, key);
    if (!tally) {
        tally = NEW(report->arena, Tally);
        key.start = text_copy(report->arena, key);
        *map_slot(report->arena, &surveyor->tallies, key) = tally;
        tally->is_analysed = is_counted;
        report->statements += is_counted;
        report->analysed += is_counted;
        report->without_contract += !is_counted;
        report->trusted += verdict.trusts_callee;
    }
    if (tally->is_analysed && !verdict.is_analysed) {
        tally->is_analysed = false;
        report->analysed--;
    }
}

static void add_finding(Surveyor *surveyor, const GnuReading *reading, const Finding *finding)
{
    FilePlace place = gnu_finding_place(reading, finding);
    PlacedFinding placed = {*finding, place, .use = gnu_finding_use(reading->statement, place)};
    sieve_add(&surveyor->sieve, &surveyor->scratch, reading->statement, &placed);
}

static void visit_statement(void *context, const Statement *statement)
{
    Surveyor *surveyor = context;
    Verdict verdict = {0};
    if (has_contract(statement) || statement->is_dead)
        sieve_note_statement(&surveyor->sieve, &surveyor->scratch, statement);
    if (has_contract(statement) && !statement->is_dead) {
        verdict = gnu_check(&surveyor->scratch, statement, surveyor->plan->refines);
        EACH (const Finding, finding, verdict.reading->findings)
            add_finding(surveyor, verdict.reading, finding);
    }
    if (!statement->is_dead)
        count_statement(surveyor, statement, verdict);
    if (surveyor->mending)
        mending_add_statement(surveyor->mending, statement,
                              verdict.reading && verdict.reading->findings.count);
    arena_reset(&surveyor->scratch);
}

static void visit_failure(void *context, Failure failure, FilePlace place, const char *message)
{
    Surveyor *surveyor = context;
    surveyor->status = status_after(surveyor->status, failure);
    report_add_trouble(surveyor->report, place, message);
    if (surveyor->mending)
        mending_add_failure(surveyor->mending, place, message);
}

static void visit_msvc(void *context, const MsvcFunction *function)
{
    Surveyor *surveyor = context;
    EACH (const MsvcSite, site, function->sites) {
        EACH (const MsvcRun, run, site->runs) {
            MsvcTranslation translation;
            sieve_note_statement(&surveyor->sieve, &surveyor->scratch, &run->origin);
            surveyor->report->statements++;
            surveyor->report->analysed +=
                msvc_read_run(&surveyor->scratch, function, run, &translation);
            EACH (const MsvcFinding, found, translation.findings)
                sieve_add(&surveyor->sieve, &surveyor->scratch, &run->origin,
                          &(PlacedFinding){found->finding, found->place, .use = run->origin.use});
            EACH (const MsvcMistake, mistake, translation.mistakes)
                visit_failure(surveyor, FAILURE_OF_INPUT, mistake->place, mistake->message);
            arena_reset(&surveyor->scratch);
        }
    }
}

/* A worker has expanded the file for libclang. It is expanded again here for what it has to say. */
static void visit_rewritten(void *context, const char *file)
{
    Surveyor *surveyor = context;
    Text text;
    const char *reason = file_read(&surveyor->scratch, file, EXPANSION_TEXT_LIMIT, &text);
    if (reason) {
        visit_failure(surveyor, FAILURE_OF_TOOL, (FilePlace){.file = file}, reason);
        return;
    }
    Expansion expansion;
    expand_file(&surveyor->scratch, file, text, expander_options(&surveyor->expander), &expansion);
    surveyor->report->statements += expansion.blocks;
    surveyor->report->analysed += expansion.analysed_blocks;
    sieve_note_statement(&surveyor->sieve, &surveyor->scratch,
                         &(Statement){.place = {.file = file}});
    ExpansionMessages messages = expansion_messages(&expansion);
    EACH (const ExpansionMessage, message, messages) {
        if (message->finding)
            sieve_add(&surveyor->sieve, &surveyor->scratch,
                      &(Statement){.place = message->construct},
                      &(PlacedFinding){*message->finding, .place = message->place});
        else if (message->is_warning)
            sieve_warn(&surveyor->sieve, &surveyor->scratch, message->place, message->text);
        else
            visit_failure(surveyor, FAILURE_OF_INPUT, message->place, message->text);
    }
    arena_reset(&surveyor->scratch);
}

static void visit_finished(void *context, const char *file, size_t done, size_t total)
{
    Surveyor *surveyor = context;
    if (surveyor->plan->drafts)
        bounds_add(&surveyor->bounds, file);
    sieve_note_file(&surveyor->sieve, &surveyor->scratch, file);
    arena_reset(&surveyor->scratch);
    progress_show(&surveyor->progress, done, total);
}

/* A file that is to be replaced is read too, lest it be something other than a baseline. */
static bool open_baseline(Arena *arena, const SurveyPlan *plan, Baseline *baseline)
{
    const char *path = baseline->path;
    if (!path || (plan->writes_baseline && access(path, F_OK) != 0))
        return true;
    const char *reason = baseline_read(baseline, arena);
    if (reason)
        cli_failure("cannot read the baseline '%s': %s", path, reason);
    return !reason;
}

static void use_baseline(Surveyor *surveyor, Baseline *baseline)
{
    Report *report = surveyor->report;
    if (surveyor->plan->writes_baseline) {
        const char *reason =
            report->troubles.count ? "the check is incomplete" : baseline_write(baseline, report);
        if (reason) {
            visit_failure(surveyor, FAILURE_OF_TOOL, (FilePlace){.file = baseline->path},
                          format_text(report->arena, "cannot write the baseline: %s", reason));
            return;
        }
    }
    baseline_apply(baseline, report);
}

static const char *why_untouchable(void *context, const char *file)
{
    Surveyor *surveyor = context;
    const SurveyPlan *plan = surveyor->plan;
    Arena *arena = surveyor->report->arena;
    if (sieve_is_filtered(&surveyor->sieve, arena, file))
        return "is left out of this check";
    bool is_chosen =
        !plan->drafts || plan->policy.included.count || !plan->project.build_dirs.count;
    return is_chosen || bounds_hold(&surveyor->bounds, file)
               ? NULL
               : "is outside the project (name it with --include)";
}

/* Only the findings that are shown are repaired. */
static void add_repairs(Surveyor *surveyor, const Project *project)
{
    Mending *mending = surveyor->mending;
    Report *report = surveyor->report;
    Drafts *drafts = surveyor->plan->drafts;
    if (drafts)
        bounds_add(&surveyor->bounds, "./");
    EACH (const PlacedFinding, placed, report->findings)
        mending_want(mending, &placed->finding, placed->place);
    mending_plan(mending);
    if (drafts) {
        mending_confirm(mending, project);
        *drafts = mending_drafts(mending);
    }
    EACH (PlacedFinding, placed, report->findings) {
        const char *obstacle;
        placed->edits = mending_edits_for(mending, &placed->finding, placed->place, &obstacle);
        if (drafts && placed->finding.rule != RULE_NOT_ANALYSED)
            placed->obstacle = obstacle;
    }
}

bool survey_run(Arena *arena, const SurveyPlan *plan, Report *report, int *status)
{
    Baseline baseline = {.path = plan->policy.baseline};
    if (!open_baseline(arena, plan, &baseline))
        return false;
    *report = (Report){.arena = arena,
                       .fails_on_warning = plan->policy.fails_on_warning,
                       .lists_assumptions = plan->refines};
    Project project = plan->project;
    Surveyor surveyor = {.plan = plan,
                         .report = report,
                         .bounds = {.arena = arena},
                         .scratch = arena_beside(arena),
                         .sieve = {&plan->policy, .allowances = {.report = report}},
                         .expander = {arena, &project, .options = plan->expanding}};
    Mending mending = {.workshop = {arena,
                                    {.arena = arena},
                                    .refines = plan->refines,
                                    .context = &surveyor,
                                    .why_untouchable = why_untouchable}};
    if (plan->drafts || plan->suggests_edits)
        surveyor.mending = &mending;
    if (!plan->is_of_one_command)
        surveyor.progress = progress_start();
    surveyor.expander.options.omits_file_name = true;
    project.may_skim = !project.file_count;
    project.rewriter = (Rewriter){&surveyor.expander, expander_rewrite};
    report->files = project_read(arena, &project,
                                 &(ProjectVisitor){&surveyor, visit_statement, visit_failure,
                                                   .rewritten = visit_rewritten, .msvc = visit_msvc,
                                                   .finished = visit_finished,
                                                   .keeps_statements = surveyor.mending != NULL});
    progress_clear(&surveyor.progress);
    arena_free(&surveyor.scratch);

    bool is_whole = !report->troubles.count && !plan->is_of_one_command;
    uint64_t idle = plan->refines ? 0 : BIT(RULE_NEEDLESS_CLOBBER);
    if (is_whole)
        allowances_report_unused(&surveyor.sieve.allowances, idle);
    report_sort(report);
    if (baseline.path)
        use_baseline(&surveyor, &baseline);
    if (baseline.path && is_whole)
        report->stale = baseline_count_stale(&baseline, arena, &surveyor.sieve.covered,
                                             idle | plan->policy.disabled);
    if (surveyor.mending)
        add_repairs(&surveyor, &project);
    *status = surveyor.status        ? surveyor.status
              : report_fails(report) ? STATUS_MISTAKE
                                     : STATUS_CLEAN;
    return true;
}
