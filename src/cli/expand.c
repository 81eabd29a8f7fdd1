/* `inlay expand`: rewrites one file as plain GNU C. */
#include "cli/cli.h"
#include "cli/outputs.h"
#include "cli/source_request.h"
#include "read/inlay/inlay.h"

int expand_command(Arena *arena, int argc, char **argv)
{
    SourceRequest request;
    if (!source_request_parse(arena, argc, argv, false, &request))
        return STATUS_FAILURE;
    if (request.target && !(request.options.platform = platform_find(arena, request.target)))
        return cli_failure("%s", unknown_platform_complaint(arena, text_of(request.target)));
    request.options.target = target_of_triple(arena, request.target);
    Text text;
    if (!source_request_read(arena, &request, &text))
        return STATUS_FAILURE;

    Expansion expansion;
    bool is_right = expand_file(arena, request.name, text, &request.options, &expansion);
    expansion_print_messages(&expansion, stderr);
    if (!is_right)
        return STATUS_MISTAKE;
    Output output = {request.output ? request.output : "-", expansion.text};
    return outputs_write(arena, &output, 1) ? STATUS_CLEAN : STATUS_FAILURE;
}
