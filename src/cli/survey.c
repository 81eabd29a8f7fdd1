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

typedef struct Survey {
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
} Survey;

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

static void count_statement(Survey *survey, const Statement *statement, Verdict verdict)
{
    bool is_counted = has_contract(statement);
    Report *report = survey->report;
    Text key = text_and_contract(&survey->scratch, statement);
    Tally *tally = map_find(&survey->tallies, key);
    if (!tally) {
        tally = NEW(report->arena, Tally);
        key.start = text_copy(report->arena, key);
        *map_slot(report->arena, &survey->tallies, key) = tally;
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

static void add_finding(Survey *survey, const GnuReading *reading, const Finding *finding)
{
    FilePlace place = gnu_finding_place(reading, finding);
    PlacedFinding placed = {*finding, place, .use = gnu_finding_use(reading->statement, place)};
    sieve_add(&survey->sieve, &survey->scratch, reading->statement, &placed);
}

static void visit_statement(void *context, const Statement *statement)
{
    Survey *survey = context;
    Verdict verdict = {0};
    if (has_contract(statement) || statement->is_dead)
        sieve_note_statement(&survey->sieve, &survey->scratch, statement);
    if (has_contract(statement) && !statement->is_dead) {
        verdict = gnu_check(&survey->scratch, statement, survey->plan->refines);
        EACH (const Finding, finding, verdict.reading->findings)
            add_finding(survey, verdict.reading, finding);
    }
    if (!statement->is_dead)
        count_statement(survey, statement, verdict);
    if (survey->mending)
        mending_add_statement(survey->mending, statement,
                              verdict.reading && verdict.reading->findings.count);
    arena_reset(&survey->scratch);
}

static void visit_failure(void *context, Failure failure, FilePlace place, const char *message)
{
    Survey *survey = context;
    survey->status = status_after(survey->status, failure);
    report_add_trouble(survey->report, place, message);
    if (survey->mending)
        mending_add_failure(survey->mending, place, message);
}

static void visit_msvc(void *context, const MsvcFunction *function)
{
    Survey *survey = context;
    EACH (const MsvcSite, site, function->sites) {
        EACH (const MsvcRun, run, site->runs) {
            MsvcTranslation translation;
            sieve_note_statement(&survey->sieve, &survey->scratch, &run->origin);
            survey->report->statements++;
            survey->report->analysed +=
                msvc_read_run(&survey->scratch, function, run, &translation);
            EACH (const MsvcFinding, found, translation.findings)
                sieve_add(&survey->sieve, &survey->scratch, &run->origin,
                          &(PlacedFinding){found->finding, found->place, .use = run->origin.use});
            EACH (const MsvcMistake, mistake, translation.mistakes)
                visit_failure(survey, FAILURE_OF_INPUT, mistake->place, mistake->message);
            arena_reset(&survey->scratch);
        }
    }
}

/* A worker has expanded the file for libclang. It is expanded again here for what it has to say. */
static void visit_rewritten(void *context, const char *file)
{
    Survey *survey = context;
    Text text;
    const char *reason = file_read(&survey->scratch, file, EXPANSION_TEXT_LIMIT, &text);
    if (reason) {
        visit_failure(survey, FAILURE_OF_TOOL, (FilePlace){.file = file}, reason);
        return;
    }
    Expansion expansion;
    expand_file(&survey->scratch, file, text, expander_options(&survey->expander), &expansion);
    survey->report->statements += expansion.blocks;
    survey->report->analysed += expansion.analysed_blocks;
    sieve_note_statement(&survey->sieve, &survey->scratch, &(Statement){.place = {.file = file}});
    ExpansionMessages messages = expansion_messages(&expansion);
    EACH (const ExpansionMessage, message, messages) {
        if (message->finding)
            sieve_add(&survey->sieve, &survey->scratch, &(Statement){.place = message->construct},
                      &(PlacedFinding){*message->finding, .place = message->place});
        else if (message->is_warning)
            sieve_warn(&survey->sieve, &survey->scratch, message->place, message->text);
        else
            visit_failure(survey, FAILURE_OF_INPUT, message->place, message->text);
    }
    arena_reset(&survey->scratch);
}

static void visit_finished(void *context, const char *file, size_t done, size_t total)
{
    Survey *survey = context;
    if (survey->plan->drafts)
        bounds_add(&survey->bounds, file);
    sieve_note_file(&survey->sieve, &survey->scratch, file);
    arena_reset(&survey->scratch);
    progress_show(&survey->progress, done, total);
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

static void use_baseline(Survey *survey, Baseline *baseline)
{
    Report *report = survey->report;
    if (survey->plan->writes_baseline) {
        const char *reason =
            report->troubles.count ? "the check is incomplete" : baseline_write(baseline, report);
        if (reason) {
            visit_failure(survey, FAILURE_OF_TOOL, (FilePlace){.file = baseline->path},
                          format_text(report->arena, "cannot write the baseline: %s", reason));
            return;
        }
    }
    baseline_apply(baseline, report);
}

static const char *why_untouchable(void *context, const char *file)
{
    Survey *survey = context;
    const SurveyPlan *plan = survey->plan;
    Arena *arena = survey->report->arena;
    if (sieve_is_filtered(&survey->sieve, arena, file))
        return "is left out of this check";
    bool is_chosen =
        !plan->drafts || plan->policy.included.count || !plan->project.build_dirs.count;
    return is_chosen || bounds_hold(&survey->bounds, file)
               ? NULL
               : "is outside the project (name it with --include)";
}

/* Only the findings that are shown are repaired. */
static void add_repairs(Survey *survey, const Project *project)
{
    Mending *mending = survey->mending;
    Report *report = survey->report;
    Drafts *drafts = survey->plan->drafts;
    if (drafts)
        bounds_add(&survey->bounds, ".");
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
    *report = (Report){.arena = arena, .fails_on_warning = plan->policy.fails_on_warning};
    Project project = plan->project;
    Survey survey = {.plan = plan,
                     .report = report,
                     .bounds = {.arena = arena},
                     .scratch = arena_beside(arena),
                     .sieve = {&plan->policy, .allowances = {.report = report}},
                     .expander = {arena, &project, .options = plan->expanding}};
    Mending mending = {.workshop = {arena,
                                    {.arena = arena},
                                    .refines = plan->refines,
                                    .context = &survey,
                                    .why_untouchable = why_untouchable}};
    if (plan->drafts || plan->suggests_edits)
        survey.mending = &mending;
    if (!plan->is_of_one_command)
        survey.progress = progress_start();
    survey.expander.options.omits_file_name = true;
    project.may_skim = !project.file_count && !plan->drafts;
    project.rewriter = (Rewriter){&survey.expander, expander_rewrite};
    report->files = project_read(arena, &project,
                                 &(ProjectVisitor){&survey, visit_statement, visit_failure,
                                                   .rewritten = visit_rewritten, .msvc = visit_msvc,
                                                   .finished = visit_finished,
                                                   .keeps_statements = survey.mending != NULL});
    progress_clear(&survey.progress);
    arena_free(&survey.scratch);

    bool is_whole = !report->troubles.count && !plan->is_of_one_command;
    uint64_t idle = plan->refines ? 0 : BIT(RULE_NEEDLESS_CLOBBER);
    if (is_whole)
        allowances_report_unused(&survey.sieve.allowances, idle);
    report_sort(report);
    if (baseline.path)
        use_baseline(&survey, &baseline);
    if (baseline.path && is_whole)
        report->stale = baseline_count_stale(&baseline, arena, &survey.sieve.covered,
                                             idle | plan->policy.disabled);
    if (survey.mending)
        add_repairs(&survey, &project);
    *status = survey.status ? survey.status : report_fails(report) ? STATUS_MISTAKE : STATUS_CLEAN;
    return true;
}
