#include "cli/source_request.h"

#include "base/file.h"
#include "cli/cli.h"
#include "cli/outputs.h"

bool source_request_parse(Arena *arena, int argc, char **argv, bool takes_header,
                          SourceRequest *request)
{
    enum {
        OPTION_TARGET = 256,
        OPTION_TARGETS,
        OPTION_HEADER,
    };
    const struct option options[] = {
        {"target", required_argument, NULL, OPTION_TARGET},
        {"targets", required_argument, NULL, OPTION_TARGETS},
        {takes_header ? "header" : NULL, required_argument, NULL, OPTION_HEADER},
        {0},
    };
    *request = (SourceRequest){0};
    CSettings *settings = &request->options.settings;
    for (int option;
         (option = cli_next_option(arena, argc, argv, "o:D:I:", options)) != OPTIONS_END;) {
        if (option == OPTION_TARGET)
            request->target = optarg;
        else if (option == OPTION_TARGETS)
            request->options.required = optarg;
        else if (option == OPTION_HEADER)
            request->header = optarg;
        else if (option == 'o')
            request->output = optarg;
        else if (option == 'D')
            PUSH(arena, &settings->definitions, optarg);
        else if (option == 'I')
            PUSH(arena, &settings->directories, optarg);
        else
            return false;
    }
    if (!cli_has_one_file(argc, argv))
        return false;
    request->input = is_stream(argv[optind]) ? NULL : argv[optind];
    request->name = request->input ? request->input : "<stdin>";
    return cli_check_targets(arena, argv[0], request->options.required);
}

bool source_request_read(Arena *arena, const SourceRequest *request, Text *text)
{
    const char *reason = file_read_text(arena, request->input, EXPANSION_TEXT_LIMIT, text);
    if (reason)
        cli_failure("cannot read '%s': %s", request->name, reason);
    return !reason;
}
