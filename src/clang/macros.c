#include "clang/macros.h"

static CXSourceLocation definition_location(const Unit *unit, size_t index)
{
    return libclang.getCursorLocation(unit->definitions.items[index]);
}

size_t macros_epoch(const Unit *unit, CXSourceLocation location)
{
    size_t epoch;
    COUNT_WHILE(epoch, unit->definitions.count,
                libclang.isBeforeInTranslationUnit(definition_location(unit, epoch), location));
    return epoch;
}

static void index_macros(Unit *unit)
{
    for (size_t i = 0; i < unit->definitions.count; i++) {
        CXString name = libclang.getCursorSpelling(unit->definitions.items[i]);
        macro_add(unit->arena, &unit->macros, text_of(take_string(unit->arena, name)), i);
    }
}

const char *macros_spell_definition(const Unit *unit, CXCursor definition)
{
    CXToken *tokens;
    unsigned count;
    libclang.tokenize(unit->translation, libclang.getCursorExtent(definition), &tokens, &count);
    Buffer text = {.arena = unit->arena};
    size_t previous_end = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned offset;
        libclang.getSpellingLocation(libclang.getTokenLocation(unit->translation, tokens[i]), NULL,
                                     NULL, NULL, &offset);
        const char *spelling =
            take_string(unit->arena, libclang.getTokenSpelling(unit->translation, tokens[i]));
        buffer_format(&text, "%s%s", offset > previous_end ? " " : "", spelling);
        previous_end = offset + strlen(spelling);
    }
    libclang.disposeTokens(unit->translation, tokens, count);
    return buffer_text(&text).start;
}

static void read_macro(Unit *unit, CMacro *macro)
{
    Location name = unit_spelled(unit, definition_location(unit, macro->position));
    CLexer lexer =
        name ? c_lexer_at(unit->arena, &unit->worker->sources, name)
             : c_lexer_of(unit->arena,
                          macros_spell_definition(unit, unit->definitions.items[macro->position]));
    CTokens line = c_lexer_rest_of_line(&lexer);
    macro_define(unit->arena, macro, line);
}

CMacro *macros_find(Unit *unit, Text name, size_t epoch)
{
    if (!unit->macros.count)
        index_macros(unit);
    CMacro *macro = macro_before(&unit->macros, name, epoch);
    if (macro && !macro->has_definition)
        read_macro(unit, macro);
    return macro;
}
