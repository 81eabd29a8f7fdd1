/* inlay check: surveys a project, and prints one report. */
#include "cli/fixing.h"
#include "cli/outputs.h"

typedef struct Request {
    SurveyPlan plan;
    bool (*print_document)(const Report *report, FILE *out); /* NULL for text */
    bool fixes;
    bool prints_diff;
} Request;

enum {
    OPTION_TARGET = 256,
    OPTION_TARGETS,
    OPTION_FORMAT,
    OPTION_REFINE,
    OPTION_FIX,
    OPTION_DIFF,
    OPTION_WRITE_BASELINE,
};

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

/* Reports a failure. */
static bool take_option(Arena *arena, int option, Request *request)
{
    SurveyPlan *plan = &request->plan;
    if (is_policy_option(option))
        return policy_take(&plan->policy, arena, "check", option);
    if (option == OPTION_TARGET)
        plan->project.target = optarg;
    else if (option == OPTION_TARGETS)
        plan->expanding.required = optarg;
    else if (option == 'p')
        PUSH(arena, &plan->project.build_dirs, optarg);
    else if (option == OPTION_FIX)
        request->fixes = true;
    else if (option == OPTION_DIFF)
        request->prints_diff = true;
    else if (option == OPTION_REFINE)
        plan->refines = true;
    else if (option == OPTION_WRITE_BASELINE)
        plan->writes_baseline = true;
    else
        return option == OPTION_FORMAT && read_format(optarg, request) == STATUS_CLEAN;
    return true;
}

static int read_request(Arena *arena, int argc, char **argv, Request *request)
{
    static const struct option own[] = {
        {"target", required_argument, NULL, OPTION_TARGET},
        {"targets", required_argument, NULL, OPTION_TARGETS},
        {"format", required_argument, NULL, OPTION_FORMAT},
        {"fix", no_argument, NULL, OPTION_FIX},
        {"diff", no_argument, NULL, OPTION_DIFF},
        {"refine", no_argument, NULL, OPTION_REFINE},
        {"write-baseline", no_argument, NULL, OPTION_WRITE_BASELINE},
        {0},
    };
    const struct option *options = policy_add_options(arena, own);
    SurveyPlan *plan = &request->plan;
    Project *project = &plan->project;
    int own_count = cli_take_flags(argc, argv, &project->flags, &project->flag_count);
    for (int option;
         (option = cli_next_option(arena, own_count, argv, "p:", options)) != OPTIONS_END;)
        if (!take_option(arena, option, request))
            return STATUS_FAILURE;
    project->files = argv + optind;
    project->file_count = (size_t)(own_count - optind);
    if (!project->file_count && !project->build_dirs.count)
        return cli_usage_error("check",
                               "nothing to check: name some files, or a build directory with -p");
    if (plan->writes_baseline && !plan->policy.baseline)
        return cli_usage_error("check", "--write-baseline needs --baseline FILE");
    if (request->fixes + request->prints_diff + plan->writes_baseline > 1)
        return cli_usage_error("check", "choose one of --fix, --diff and --write-baseline");
    if (request->prints_diff && request->print_document)
        return cli_usage_error("check",
                               "--diff has no --format; json and sarif have edits without it");
    plan->suggests_edits = request->print_document != NULL;
    if (!cli_check_targets(arena, "check", plan->expanding.required))
        return STATUS_FAILURE;
    plan->expanding.target = target_of_triple(arena, project->target);
    Target target;
    return !project->target || cli_find_target(arena, project->target, &target) ? STATUS_CLEAN
                                                                                : STATUS_FAILURE;
}

/* Reports a failure. */
static bool print_report(const Request *request, const Report *report)
{
    if (!request->print_document)
        report_print_text(report, request->prints_diff ? stderr : stdout);
    else if (!request->print_document(report, stdout))
        return !cli_failure("out of memory");
    bool is_written = outputs_flush();
    report_print_troubles(report, stderr);
    if (!request->print_document)
        report_print_summary(report, stderr);
    return is_written;
}

static bool run_request(Arena *arena, const Request *request, Report *report, int *status)
{
    if (request->fixes)
        return fix_files(arena, request->plan, report, status);
    if (request->prints_diff)
        return print_fixes(arena, request->plan, report, status);
    return survey_run(arena, &request->plan, report, status);
}

int check_command(Arena *arena, int argc, char **argv)
{
    Request request = {0};
    Report report;
    int status;
    if (read_request(arena, argc, argv, &request) != STATUS_CLEAN ||
        !run_request(arena, &request, &report, &status))
        return STATUS_FAILURE;
    return print_report(&request, &report) ? status : STATUS_FAILURE;
}
