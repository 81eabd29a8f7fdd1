#include "clang/macros.h"

void macros_write_flag(Buffer *text, char letter, const char *value)
{
    Text line = {value, strcspn(value, "\r\n")};
    bool has_body = memchr(line.start, '=', line.length);
    buffer_add(text, text_of(letter == 'U' ? "#undef " : "#define "));
    if (letter != 'U') {
        buffer_add(text, text_split(&line, '='));
        buffer_add(text, text_of(has_body ? " " : " 1"));
    }
    buffer_add(text, line);
    /* A backslash at the end must not take in the next directive. */
    buffer_add(text, text_of(memchr(line.start, '\\', line.length) ? " \\\n\n" : "\n"));
}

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

Tracer *macros_tracer(Unit *unit)
{
    if (unit->tracer)
        return unit->tracer;
    unit->tracer = tracer_new(unit->arena);
    for (Text rest = text_of("__FILE__ __LINE__ __COUNTER__"); rest.length;)
        tracer_define_built_in(unit->tracer, text_split(&rest, ' '));
    for (size_t i = 0; i < unit->definitions.count; i++) {
        CXString name = libclang.getCursorSpelling(unit->definitions.items[i]);
        tracer_define(unit->tracer, text_of(take_string(unit->arena, name)), i + 1);
    }
    return unit->tracer;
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

Location macros_place(Unit *unit, size_t position)
{
    return position ? unit_spelled(unit, definition_location(unit, position - 1)) : 0;
}

CTokens macros_definition(Unit *unit, size_t position)
{
    Location name = macros_place(unit, position);
    CXCursor definition = unit->definitions.items[position - 1];
    CLexer lexer = name ? c_lexer_at(unit->arena, &unit->worker->sources, name)
                        : c_lexer_of(unit->arena, macros_spell_definition(unit, definition));
    return c_lexer_rest_of_line(&lexer);
}
