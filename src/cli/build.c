/* `inlay build`: writes an object file of one file's functions of assembly. */
#include "write/expansion/build.h"
#include "cli/cli.h"
#include "cli/outputs.h"
#include "cli/source_request.h"

int build_command(Arena *arena, int argc, char **argv)
{
    SourceRequest request;
    Target target;
    if (!source_request_parse(arena, argc, argv, true, &request) ||
        !cli_find_target(arena, request.target, &target))
        return STATUS_FAILURE;
    if (!request.output)
        return cli_usage_error(argv[0], "no output was named; add -o OUT.o");
    if (!outputs_spare(arena, argv[0], request.input, request.output, request.header))
        return STATUS_FAILURE;
    request.options.target = &target;
    request.options.platform = platform_named(text_of(target.name));
    Text text;
    if (!source_request_read(arena, &request, &text))
        return STATUS_FAILURE;

    Build build;
    bool is_right = build_object(arena, request.name, text, &request.options, &build);
    expansion_print_messages(&build.expansion, stderr);
    if (!is_right)
        return STATUS_MISTAKE;
    /* The object comes last, so that it is new only if all went well. */
    Output outputs[] = {
        {request.header, request.header ? build_header(&build, request.header) : (Text){0}},
        {request.output, build.object},
    };
    return outputs_write(arena, outputs, COUNT_OF(outputs)) ? STATUS_CLEAN : STATUS_FAILURE;
}
