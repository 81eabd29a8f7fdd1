/* `inlay cc`: runs a compiler, and ends as it does. With --check, a survey of each source comes
 * first, so that a faulty one gives no object. */
#include "cli/survey.h"
#include "launch/launch.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum {
    OPTION_TARGETS = 256,
    OPTION_CHECK,
    SIGNAL_STATUS_BASE = 128, /* as a shell reports a signal */
};

typedef struct Request {
    Arena *arena;
    const char *required;
    bool checks;
    Policy policy;
    bool has_failed; /* inlay could not do its job */
    /* Where libclang could not read the code. If the code is wrong the compiler says so better, so
     * these wait until it has succeeded. */
    Report doubts;
} Request;

static void add_doubt(Request *request, const Trouble *trouble)
{
    report_add_warning(
        &request->doubts, trouble->place,
        format_text(request->arena, "inlay's check is incomplete: %s", trouble->message));
}

static bool check_source(void *context, const Project *project, const ExpansionOptions *expanding)
{
    Request *request = context;
    SurveyPlan plan = {
        *project, {.required = request->required}, request->policy, .is_of_one_command = true};
    if (expanding)
        plan.expanding = *expanding;
    Report report = {.arena = request->arena};
    int status = STATUS_MISTAKE;
    if (expanding && !expanding->target)
        report_add_trouble(&report, (FilePlace){.file = project->files[0]},
                           "inlay does not know the instructions of this compiler's target");
    else if (!survey_run(request->arena, &plan, &report, &status))
        status = STATUS_FAILURE;
    request->has_failed |= status == STATUS_FAILURE;
    bool stops = status == STATUS_FAILURE || report_fails(&report) ||
                 (report.troubles.count && request->policy.fails_on_warning);
    if (!stops && report.troubles.count) {
        add_doubt(request, report.troubles.items);
        report.troubles.count = 0;
    }
    report_print_text(&report, stderr);
    report_print_troubles(&report, stderr);
    if (report_fails(&report) && !report.by_severity[SEVERITY_ERROR])
        cli_failure("warnings are fatal with --werror");
    return !stops;
}

static int end_as(int wait_status)
{
    if (!WIFSIGNALED(wait_status))
        return WEXITSTATUS(wait_status);
    /* A core of inlay's could replace the compiler's. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    fflush(stdout);
    signal(WTERMSIG(wait_status), SIG_DFL);
    raise(WTERMSIG(wait_status));
    return SIGNAL_STATUS_BASE + WTERMSIG(wait_status);
}

static int read_request(int argc, char **argv, Request *request)
{
    static const struct option own[] = {
        {"targets", required_argument, NULL, OPTION_TARGETS},
        {"check", no_argument, NULL, OPTION_CHECK},
        {0},
    };
    Arena *arena = request->arena;
    const struct option *options = policy_add_options(arena, own);
    bool has_policy = false;
    for (int option; (option = cli_next_option(arena, argc, argv, "+", options)) != OPTIONS_END;) {
        if (option == OPTION_REFUSED ||
            (is_policy_option(option) && !policy_take(&request->policy, arena, argv[0], option)))
            return STATUS_FAILURE;
        if (option == OPTION_TARGETS)
            request->required = optarg;
        request->checks |= option == OPTION_CHECK;
        has_policy |= is_policy_option(option);
    }
    if (has_policy && !request->checks)
        return cli_usage_error(argv[0], "the options that choose among findings need --check");
    if (!cli_check_targets(arena, argv[0], request->required))
        return STATUS_FAILURE;
    return optind == argc ? cli_usage_error(argv[0], "no compiler was given") : STATUS_CLEAN;
}

int cc_command(Arena *arena, int argc, char **argv)
{
    Request request = {arena, .doubts = {.arena = arena}};
    if (read_request(argc, argv, &request) != STATUS_CLEAN)
        return STATUS_FAILURE;
    Words command = {0};
    for (int i = optind; i < argc; i++)
        PUSH(arena, &command, argv[i]);
    SourceChecker checker = {&request, check_source, request.policy.shows_system_headers};
    LaunchResult result =
        launch(arena, &command, request.required, request.checks ? &checker : NULL);
    if (result.problem)
        return cli_failure("%s", result.problem);
    if (result.has_mistake)
        return request.has_failed ? STATUS_FAILURE : STATUS_MISTAKE;
    if (result.wait_status == 0)
        report_print_troubles(&request.doubts, stderr);
    return end_as(result.wait_status);
}
