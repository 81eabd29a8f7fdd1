#include "c/macros.h"

CMacro *macro_add(Arena *arena, Map *macros, Text name, size_t position)
{
    void **slot = map_slot(arena, macros, name);
    CMacro *macro = NEW(arena, CMacro);
    *macro = (CMacro){.position = position, .earlier = *slot};
    *slot = macro;
    return macro;
}

CMacro *macro_before(const Map *macros, Text name, size_t position)
{
    CMacro *macro = map_find(macros, name);
    while (macro && macro->position >= position)
        macro = macro->earlier;
    return macro;
}

/* Returns the index at which the body starts. */
static size_t read_parameters(Arena *arena, CTokens line, CMacro *macro)
{
    size_t i = 2;
    for (; i < line.count && !token_is(&line.items[i], ")"); i++) {
        if (line.items[i].kind == C_NAME)
            PUSH(arena, &macro->parameters, line.items[i].text);
        macro->is_variadic = token_is(&line.items[i], "...");
        if (macro->is_variadic && line.items[i - 1].kind != C_NAME)
            PUSH(arena, &macro->parameters, text_of("__VA_ARGS__"));
    }
    return i + 1;
}

void macro_define(Arena *arena, CMacro *macro, CTokens line)
{
    macro->has_definition = true;
    macro->takes_arguments =
        line.count > 1 && token_is(&line.items[1], "(") && !line.items[1].has_space;
    size_t start = macro->takes_arguments ? read_parameters(arena, line, macro) : 1;
    if (start < line.count)
        macro->body = (CTokens){.items = line.items + start, .count = line.count - start};
}
