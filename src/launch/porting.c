#include "launch/porting.h"

#include "write/msvc.h"
#include "clang/msvc_scan.h"

static bool has_block(Arena *arena, Inputs inputs)
{
    EACH (Input *, input, inputs)
        if (!(*input)->is_system && msvc_scan(arena, (*input)->text).has_block)
            return true;
    return false;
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
        const Passage *ported = input->paths.count
                                    ? port_rewrite(port, arena, input->paths.items[0], input->text)
                                    : NULL;
        if (ported)
            input->replacement = ported->text;
    }
    bool has_error = port->report.troubles.count || port->report.by_severity[SEVERITY_ERROR];
    return (compilation->was_checked && !has_error) || port_print_report(port, stderr);
}
