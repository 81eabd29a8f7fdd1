#include "launch/porting.h"

#include "write/msvc/msvc.h"
#include "clang/msvc_scan.h"
#include "clang/paths.h"

static bool has_block(Arena *arena, Inputs inputs)
{
    EACH (Input *, input, inputs)
        if (!(*input)->is_system && msvc_scan(arena, (*input)->text).has_block)
            return true;
    return false;
}

static const Passage *find_expansion(void *context, Arena *arena, const char *path, Text text)
{
    (void)text;
    const Inputs *inputs = context;
    const char *real = path_resolve(arena, path);
    EACH (Input *, input, *inputs)
        if ((*input)->expansion && (*input)->paths.count &&
            strcmp((*input)->paths.items[0], real) == 0)
            return (*input)->expansion;
    return NULL;
}

bool port_inputs(const Compilation *compilation, Inputs inputs)
{
    Arena *arena = compilation->arena;
    if (!has_block(arena, inputs))
        return true;
    Words sources = {0};
    EACH (const Argument, argument, compilation->invocation.arguments) {
        if (compilation->is_clang &&
            word_matches(text_of(argument->value), "-fasm-blocks -fms-extensions"))
            return true;
        if (argument->role == ROLE_SOURCE && !is_standard_input(argument->value))
            PUSH(arena, &sources, argument->value);
    }
    Port *port = port_project(arena,
                              &(Project){.files = words_vector(arena, &sources),
                                         .file_count = sources.count,
                                         .rewriter = {&inputs, find_expansion},
                                         .command = compilation->invocation.words},
                              false);
    /* Blocks that the preprocessor skips are no reason to stop. */
    if (!port->report.statements) {
        if (port->has_tool_failure)
            fprintf(stderr, "inlay: warning: __asm blocks are left to the compiler: %s\n",
                    port->report.troubles.items[0].message);
        return true;
    }
    EACH (Input *, each, inputs) {
        Input *input = *each;
        Text text = input->replacement.start ? input->replacement : input->text;
        const Passage *ported =
            input->paths.count ? port_rewrite(port, arena, input->paths.items[0], text) : NULL;
        if (ported)
            input->replacement = ported->text;
    }
    return (compilation->was_checked && !port_has_error(port)) || port_print_report(port, stderr);
}
