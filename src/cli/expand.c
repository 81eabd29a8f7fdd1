/* `inlay expand`: rewrites one file as plain GNU C. */
#include "cli/cli.h"

#include "base/file.h"
#include "read/inlay.h"
#include "write/expansion.h"

typedef struct Request {
    ExpansionOptions options;
    const char *input;  /* NULL for standard input */
    const char *output; /* NULL for standard output */
} Request;

static const char *path_or_stream(const char *argument)
{
    return strcmp(argument, "-") == 0 ? NULL : argument;
}

static int read_request(Arena *arena, int argc, char **argv, Request *request)
{
    enum {
        OPTION_TARGET = 256,
        OPTION_TARGETS,
    };
    static const struct option options[] = {
        {"target", required_argument, NULL, OPTION_TARGET},
        {"targets", required_argument, NULL, OPTION_TARGETS},
        {0},
    };
    const char *target = NULL;
    for (int option;
         (option = cli_next_option(arena, argc, argv, "o:D:I:", options)) != OPTIONS_END;) {
        if (option == OPTION_TARGET)
            target = optarg;
        else if (option == OPTION_TARGETS)
            request->options.required = optarg;
        else if (option == 'o')
            request->output = path_or_stream(optarg);
        else if (option == 'D' || option == 'I')
            cli_add_setting(arena, option, &request->options.settings);
        else
            return STATUS_FAILURE;
    }
    if (!cli_has_one_file(argc, argv))
        return STATUS_FAILURE;
    request->input = path_or_stream(argv[optind]);
    if (target && !(request->options.platform = platform_find(arena, target)))
        return cli_failure("%s", unknown_platform_complaint(arena, text_of(target)));
    request->options.target = target_of_triple(arena, target);
    return cli_check_targets(arena, argv[0], request->options.required) ? STATUS_CLEAN
                                                                        : STATUS_FAILURE;
}

int expand_command(Arena *arena, int argc, char **argv)
{
    Request request = {0};
    int status = read_request(arena, argc, argv, &request);
    if (status != STATUS_CLEAN)
        return status;
    const char *name = request.input ? request.input : "<stdin>";
    Text text;
    const char *reason = file_read(arena, request.input, EXPANSION_TEXT_LIMIT, &text);
    if (reason)
        return cli_failure("cannot read '%s': %s", name, reason);

    Expansion expansion;
    bool is_right = expand_file(arena, name, text, &request.options, &expansion);
    expansion_print_messages(&expansion, stderr);
    if (!is_right)
        return STATUS_MISTAKE;
    if (!request.output) {
        fwrite(expansion.text.start, 1, expansion.text.length, stdout);
        return STATUS_CLEAN;
    }
    reason = file_write(arena, request.output, expansion.text);
    return reason ? cli_failure("cannot write '%s': %s", request.output, reason) : STATUS_CLEAN;
}
