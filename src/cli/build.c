/* `inlay build`: writes an object file of one file's functions of assembly. */
#include "cli/cli.h"

#include "base/file.h"
#include "write/build.h"

#include <sys/stat.h>

typedef struct Request {
    ExpansionOptions options;
    Target target;
    const char *input;
    const char *output;
    const char *header; /* NULL if none is wanted */
} Request;

static bool is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    if (stat(a, &first) != 0 || stat(b, &second) != 0)
        return strcmp(a, b) == 0;
    return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static int check_paths(const char *command, const Request *request)
{
    if (!request->output)
        return cli_usage_error(command, "no output was named; add -o OUT.o");
    if (is_same_file(request->input, request->output) ||
        (request->header && (is_same_file(request->header, request->input) ||
                             is_same_file(request->header, request->output))))
        return cli_usage_error(command,
                               "the source, the object and the header must be three files");
    return STATUS_CLEAN;
}

static int read_request(Arena *arena, int argc, char **argv, Request *request)
{
    enum {
        OPTION_TARGET = 256,
        OPTION_TARGETS,
        OPTION_HEADER,
    };
    static const struct option options[] = {
        {"target", required_argument, NULL, OPTION_TARGET},
        {"targets", required_argument, NULL, OPTION_TARGETS},
        {"header", required_argument, NULL, OPTION_HEADER},
        {0},
    };
    const char *target = NULL;
    for (int option;
         (option = cli_next_option(arena, argc, argv, "o:D:I:", options)) != OPTIONS_END;) {
        if (option == OPTION_TARGET)
            target = optarg;
        else if (option == OPTION_TARGETS)
            request->options.required = optarg;
        else if (option == OPTION_HEADER)
            request->header = optarg;
        else if (option == 'o')
            request->output = optarg;
        else if (option == 'D' || option == 'I')
            cli_add_setting(arena, option, &request->options.settings);
        else
            return STATUS_FAILURE;
    }
    if (!cli_has_one_file(argc, argv) || !cli_find_target(arena, target, &request->target) ||
        !cli_check_targets(arena, argv[0], request->options.required))
        return STATUS_FAILURE;
    request->input = argv[optind];
    request->options.target = &request->target;
    request->options.platform = platform_named(text_of(request->target.name));
    return check_paths(argv[0], request);
}

static bool save(Arena *arena, const char *path, Text text)
{
    const char *reason = file_write(arena, path, text);
    if (reason)
        cli_failure("cannot write '%s': %s", path, reason);
    return !reason;
}

/* The object comes last, so that it is new only if all went well. */
static bool save_outputs(Arena *arena, const Request *request, const Build *build)
{
    const char *header = request->header;
    struct stat status;
    Text old;
    bool has_old = header && stat(header, &status) == 0 && S_ISREG(status.st_mode) &&
                   !file_read(arena, header, EXPANSION_TEXT_LIMIT, &old);
    if (header && !save(arena, header, build_header(build, header)))
        return false;
    if (save(arena, request->output, build->object))
        return true;
    if (has_old)
        save(arena, header, old);
    return false;
}

int build_command(Arena *arena, int argc, char **argv)
{
    Request request = {0};
    int status = read_request(arena, argc, argv, &request);
    if (status != STATUS_CLEAN)
        return status;
    Text text;
    const char *reason = file_read(arena, request.input, EXPANSION_TEXT_LIMIT, &text);
    if (reason)
        return cli_failure("cannot read '%s': %s", request.input, reason);

    Build build;
    bool is_right = build_object(arena, request.input, text, &request.options, &build);
    expansion_print_messages(&build.expansion, stderr);
    if (!is_right)
        return STATUS_MISTAKE;
    return save_outputs(arena, &request, &build) ? STATUS_CLEAN : STATUS_FAILURE;
}
