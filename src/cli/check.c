/* inlay check: reads each statement of a project, checks it, and prints one report. */

#include "base/bits.h"
#include "base/file.h"
#include "cli/baseline.h"
#include "cli/cli.h"
#include "cli/expander.h"
#include "cli/sieve.h"
#include "read/gnu_check.h"
#include "read/msvc_run.h"
#include "write/expansion.h"
#include "write/report.h"

#include <unistd.h>

/* What is known of all the statements with one text and contract. */
typedef struct Tally {
    bool is_analysed;
} Tally;

typedef struct Survey {
    Report report;
    Arena scratch; /* for one statement */
    Map tallies;
    Sieve *sieve;
    FileExpander *expander;
    bool refines;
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

static void count_statement(Survey *survey, const Statement *statement, bool has_contract,
                            Verdict verdict)
{
    Report *report = &survey->report;
    Text key = text_and_contract(&survey->scratch, statement);
    Tally *tally = map_find(&survey->tallies, key);
    if (!tally) {
        tally = NEW(report->arena, Tally);
        key.start = text_copy(report->arena, key);
        *map_slot(report->arena, &survey->tallies, key) = tally;
        tally->is_analysed = has_contract;
        report->statements += has_contract;
        report->analysed += has_contract;
        report->without_contract += !has_contract;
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
    PlacedFinding placed = {*finding, place, gnu_finding_use(reading->statement, place)};
    sieve_add(survey->sieve, &survey->scratch, reading->statement, &placed);
}

static void visit_statement(void *context, const Statement *statement)
{
    Survey *survey = context;
    if (statement->is_dead) {
        sieve_note_statement(survey->sieve, &survey->scratch, statement);
        return;
    }
    bool has_contract =
        statement->kind != STATEMENT_FILE_SCOPE && statement->kind != STATEMENT_NAKED;
    Verdict verdict = {0};
    if (has_contract) {
        sieve_note_statement(survey->sieve, &survey->scratch, statement);
        verdict = gnu_check(&survey->scratch, statement, survey->refines);
        EACH (const Finding, finding, verdict.reading->findings)
            add_finding(survey, verdict.reading, finding);
    }
    count_statement(survey, statement, has_contract, verdict);
    arena_reset(&survey->scratch);
}

static void visit_msvc(void *context, const MsvcFunction *function)
{
    Survey *survey = context;
    EACH (const MsvcSite, site, function->sites) {
        EACH (const MsvcRun, run, site->runs) {
            MsvcTranslation translation;
            sieve_note_statement(survey->sieve, &survey->scratch, &run->origin);
            survey->report.statements++;
            survey->report.analysed += msvc_read_run(&survey->scratch, function, run, &translation);
            EACH (const MsvcFinding, found, translation.findings)
                sieve_add(survey->sieve, &survey->scratch, &run->origin,
                          &(PlacedFinding){found->finding, found->place, run->origin.use});
            arena_reset(&survey->scratch);
        }
    }
}

static void visit_failure(void *context, Failure failure, FilePlace place, const char *message)
{
    Survey *survey = context;
    int status = failure == FAILURE_OF_TOOL ? STATUS_FAILURE : STATUS_MISTAKE;
    survey->status = status > survey->status ? status : survey->status;
    report_add_trouble(&survey->report, place, message);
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
    expand_file(&survey->scratch, file, text, expander_options(survey->expander), &expansion);
    survey->report.statements += expansion.blocks;
    survey->report.analysed += expansion.analysed_blocks;
    const Statement whole_file = {.place = {.file = file}};
    sieve_note_statement(survey->sieve, &survey->scratch, &whole_file);
    ExpansionMessages messages = expansion_messages(&expansion);
    EACH (const ExpansionMessage, message, messages) {
        if (message->finding)
            sieve_add(survey->sieve, &survey->scratch, &whole_file,
                      &(PlacedFinding){*message->finding, .place = message->place});
        else if (!message->is_warning)
            visit_failure(survey, FAILURE_OF_INPUT, message->place, message->text);
    }
    arena_reset(&survey->scratch);
}

typedef struct Request {
    Project project;
    FileExpander expander;
    bool (*print_document)(const Report *report, FILE *out); /* NULL for text */
    bool refines;
    Sieve sieve;
    Baseline baseline;
    bool writes_baseline;
    bool fails_on_warning;
} Request;

enum {
    OPTION_DISABLE = 512,
    OPTION_WERROR,
    OPTION_INCLUDE,
    OPTION_EXCLUDE,
    OPTION_SYSTEM_HEADERS,
    OPTION_BASELINE,
    OPTION_WRITE_BASELINE,
};

/* Takes one of the options that say which findings count. Reports a failure. */
static bool take_policy(Arena *arena, int option, Request *request)
{
    Sieve *sieve = &request->sieve;
    if (option == OPTION_INCLUDE)
        PUSH(arena, &sieve->included, optarg);
    else if (option == OPTION_EXCLUDE)
        PUSH(arena, &sieve->excluded, optarg);
    else if (option == OPTION_BASELINE)
        request->baseline.path = optarg;
    sieve->shows_system_headers |= option == OPTION_SYSTEM_HEADERS;
    request->fails_on_warning |= option == OPTION_WERROR;
    request->writes_baseline |= option == OPTION_WRITE_BASELINE;
    return option != OPTION_DISABLE || sieve_disable(sieve, arena, optarg);
}

/* A file that is to be replaced is read too, lest it be something other than a baseline. */
static int open_baseline(Arena *arena, Request *request)
{
    const char *path = request->baseline.path;
    if (!path && request->writes_baseline)
        return cli_usage_error("check", "--write-baseline needs --baseline FILE");
    if (!path || (request->writes_baseline && access(path, F_OK) != 0))
        return STATUS_CLEAN;
    const char *reason = baseline_read(&request->baseline, arena);
    return reason ? cli_failure("cannot read the baseline '%s': %s", path, reason) : STATUS_CLEAN;
}

static void use_baseline(Survey *survey, Request *request)
{
    Report *report = &survey->report;
    Baseline *baseline = &request->baseline;
    if (request->writes_baseline) {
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

static int read_format(const char *name, Request *request)
{
    request->print_document = strcmp(name, "json") == 0    ? report_print_json
                              : strcmp(name, "sarif") == 0 ? report_print_sarif
                                                           : NULL;
    if (request->print_document || strcmp(name, "text") == 0)
        return STATUS_CLEAN;
    return cli_usage_error("check", "unknown format '%s'; the formats are text, json and sarif",
                           name);
}

static int read_request(Arena *arena, int argc, char **argv, Request *request)
{
    enum {
        OPTION_TARGET = 256,
        OPTION_TARGETS,
        OPTION_FORMAT,
        OPTION_REFINE
    };
    static const struct option options[] = {
        {"target", required_argument, NULL, OPTION_TARGET},
        {"targets", required_argument, NULL, OPTION_TARGETS},
        {"format", required_argument, NULL, OPTION_FORMAT},
        {"refine", no_argument, NULL, OPTION_REFINE},
        {"disable", required_argument, NULL, OPTION_DISABLE},
        {"werror", no_argument, NULL, OPTION_WERROR},
        {"include", required_argument, NULL, OPTION_INCLUDE},
        {"exclude", required_argument, NULL, OPTION_EXCLUDE},
        {"system-headers", no_argument, NULL, OPTION_SYSTEM_HEADERS},
        {"baseline", required_argument, NULL, OPTION_BASELINE},
        {"write-baseline", no_argument, NULL, OPTION_WRITE_BASELINE},
        {0}};
    Project *project = &request->project;
    int own_count = cli_take_flags(argc, argv, &project->flags, &project->flag_count);
    for (int option;
         (option = cli_next_option(arena, own_count, argv, "p:", options)) != OPTIONS_END;) {
        if (option >= OPTION_DISABLE && !take_policy(arena, option, request))
            return STATUS_FAILURE;
        if (option >= OPTION_DISABLE)
            continue;
        if (option == OPTION_TARGET)
            project->target = optarg;
        else if (option == OPTION_TARGETS)
            request->expander.options.required = optarg;
        else if (option == 'p')
            project->build_dir = optarg;
        else if (option == OPTION_REFINE)
            request->refines = true;
        else if (option != OPTION_FORMAT || read_format(optarg, request) != STATUS_CLEAN)
            return STATUS_FAILURE;
    }
    project->files = argv + optind;
    project->file_count = (size_t)(own_count - optind);
    if (!project->file_count && !project->build_dir)
        return cli_usage_error("check",
                               "nothing to check: name some files, or a build directory with -p");
    if (!cli_check_targets(arena, "check", request->expander.options.required))
        return STATUS_FAILURE;
    ExpansionOptions *expanding = &request->expander.options;
    expanding->target = target_of_triple(arena, project->target);
    Target target;
    return !project->target || cli_find_target(arena, project->target, &target) ? STATUS_CLEAN
                                                                                : STATUS_FAILURE;
}

int check_command(Arena *arena, int argc, char **argv)
{
    Request request = {.expander = {arena, &request.project, .options = {.omits_file_name = true}}};
    request.project.rewriter = (Rewriter){&request.expander, expander_rewrite};
    if (read_request(arena, argc, argv, &request) != STATUS_CLEAN ||
        open_baseline(arena, &request) != STATUS_CLEAN)
        return STATUS_FAILURE;
    Survey survey = {.report = {.arena = arena, .fails_on_warning = request.fails_on_warning},
                     .sieve = &request.sieve,
                     .scratch = {.out_of_memory = arena->out_of_memory},
                     .expander = &request.expander,
                     .refines = request.refines};
    Report *report = &survey.report;
    request.sieve.allowances.report = report;
    report->files =
        project_read(arena, &request.project,
                     &(ProjectVisitor){&survey, visit_statement, visit_failure,
                                       .rewritten = visit_rewritten, .msvc = visit_msvc});
    arena_free(&survey.scratch);

    if (!report->troubles.count)
        allowances_report_unused(&request.sieve.allowances,
                                 request.refines ? 0 : BIT(RULE_NEEDLESS_CLOBBER));
    report_sort(report);
    if (request.baseline.path)
        use_baseline(&survey, &request);
    if (!request.print_document)
        report_print_text(report, stdout);
    else if (!request.print_document(report, stdout))
        return cli_failure("out of memory");
    fflush(stdout);
    report_print_troubles(report, stderr);
    if (!request.print_document)
        report_print_summary(report, stderr);
    if (survey.status)
        return survey.status;
    return report_fails(report) ? STATUS_MISTAKE : STATUS_CLEAN;
}
