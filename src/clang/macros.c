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
    CMacro *macros = NEW_ARRAY(unit->arena, CMacro, unit->definitions.count);
    for (size_t i = 0; i < unit->definitions.count; i++) {
        CXString name = libclang.getCursorSpelling(unit->definitions.items[i]);
        void **slot = map_slot(unit->arena, &unit->macros, text_of(take_string(unit->arena, name)));
        macros[i] = (CMacro){.index = i, .earlier = *slot};
        *slot = &macros[i];
    }
}

/* A definition from the command line is in no file, but libclang has its tokens. */
static const char *rebuild_definition(const Unit *unit, CXCursor definition)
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

static void read_macro(Unit *unit, CMacro *macro)
{
    Location name = unit_spelled(unit, definition_location(unit, macro->index));
    Lexer lexer = name ? lexer_at(unit->arena, &unit->worker->sources, name)
                       : lexer_of(unit->arena,
                                  rebuild_definition(unit, unit->definitions.items[macro->index]));
    CTokens line = lexer_rest_of_line(&lexer);
    macro->is_read = true;
    macro->takes_arguments =
        line.count > 1 && token_is(&line.items[1], "(") && !line.items[1].has_space;
    size_t start = macro->takes_arguments ? read_parameters(unit->arena, line, macro) : 1;
    if (start < line.count)
        macro->body = (CTokens){.items = line.items + start, .count = line.count - start};
}

CMacro *macros_find(Unit *unit, Text name, size_t epoch)
{
    if (!unit->macros.count)
        index_macros(unit);
    CMacro *macro = map_find(&unit->macros, name);
    while (macro && macro->index >= epoch)
        macro = macro->earlier;
    if (macro && !macro->is_read)
        read_macro(unit, macro);
    return macro;
}
