/* The macros of a file. Each definition remembers where it took effect, so that a text can be
 * expanded later as it would have been at any point of the file. */
#include "read/scope/preprocessor.h"

typedef struct ListExpander {
    MacroExpander macros;
    const Preprocessor *preprocessor;
    CTokens tokens;
    size_t taken;
} ListExpander;

void define_macro(Preprocessor *preprocessor, CTokens line, bool is_defined)
{
    if (!line.count)
        return;
    CMacro *macro = macro_add(preprocessor->arena, &preprocessor->macros, line.items[0].text,
                              preprocessor->now);
    if (is_defined)
        macro_define(preprocessor->arena, macro, line);
}

static CMacro *find_macro(const Preprocessor *preprocessor, Text name)
{
    CMacro *macro = macro_before(&preprocessor->macros, name, (size_t)preprocessor->now + 1);
    return macro && macro->has_definition ? macro : NULL;
}

bool is_macro(const Preprocessor *preprocessor, Text name)
{
    return find_macro(preprocessor, name) != NULL;
}

bool macro_is(const Preprocessor *preprocessor, const char *name, const char *value)
{
    const CMacro *macro = find_macro(preprocessor, text_of(name));
    return macro && macro->body.count == 1 && text_is(macro->body.items[0].text, value);
}

static CToken peek(const MacroExpander *macros)
{
    const ListExpander *list = (const ListExpander *)macros;
    return list->taken < list->tokens.count ? list->tokens.items[list->taken] : (CToken){0};
}

static CToken take(MacroExpander *macros)
{
    CToken token = peek(macros);
    ((ListExpander *)macros)->taken += token.kind != C_END;
    return token;
}

static CMacro *find(MacroExpander *macros, Text name)
{
    return find_macro(((const ListExpander *)macros)->preprocessor, name);
}

void expand_macros(Preprocessor *preprocessor, CTokens tokens, CTokens *expanded)
{
    static const MacroHost host = {take, peek, find, NULL};
    Arena *arena = preprocessor->arena;
    Arena scratch = arena_within(arena);
    ListExpander list = {
        {&host, arena, &scratch, .budget = preprocessor->budget}, preprocessor, .tokens = tokens};
    while (list.taken < tokens.count) {
        Location begin = tokens.items[list.taken].span.begin;
        do {
            CToken token;
            if (!macros_step(&list.macros, &token) || token.kind == C_END)
                continue;
            token.span = (Span){begin, tokens.items[list.taken - 1].span.end};
            PUSH(arena, expanded, token);
        } while (!macros_are_idle(&list.macros));
        if (!list.macros.budget && !preprocessor->overrun.begin)
            preprocessor->overrun = (Span){begin, tokens.items[list.taken - 1].span.end};
    }
    arena_free(&scratch);
    preprocessor->budget = list.macros.budget;
}
