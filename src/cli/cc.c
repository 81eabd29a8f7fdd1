/* `inlay cc`: runs a compiler, and ends as it does. */
#include "cli/cli.h"

#include "launch/launch.h"
#include "write/expansion.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum {
    OPTION_TARGETS = 256,
    SIGNAL_STATUS_BASE = 128, /* as a shell reports a signal */
};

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

int cc_command(Arena *arena, int argc, char **argv)
{
    static const struct option options[] = {
        {"targets", required_argument, NULL, OPTION_TARGETS},
        {0},
    };
    const char *required = NULL;
    for (int option; (option = cli_next_option(arena, argc, argv, "+", options)) != OPTIONS_END;) {
        if (option == OPTION_REFUSED)
            return STATUS_FAILURE;
        required = optarg;
    }
    if (!cli_check_targets(arena, argv[0], required))
        return STATUS_FAILURE;
    if (optind == argc)
        return cli_usage_error(argv[0], "no compiler was given");
    Words command = {0};
    for (int i = optind; i < argc; i++)
        PUSH(arena, &command, argv[i]);
    LaunchResult result = launch(arena, &command, required);
    if (result.problem)
        return cli_failure("%s", result.problem);
    return result.has_mistake ? STATUS_MISTAKE : end_as(result.wait_status);
}
