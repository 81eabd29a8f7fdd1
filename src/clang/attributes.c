/* libclang names neither `target` nor `naked`, so they are read from the printed declaration. Clang
 * ignores GCC's pragmas, but says where each one is. */
#include "clang/attributes.h"

#include "clang/literal.h"
#include "clang/site.h"

/* Adds the comma-separated items of the strings that start `tokens`, in parentheses or not. */
static void add_items(Arena *arena, const CToken *tokens, size_t count, Words *items)
{
    for (size_t i = 0; i < count && !token_is(&tokens[i], ")"); i++) {
        if (tokens[i].kind != C_STRING)
            continue;
        for (Text rest = text_of(literal_value(arena, &tokens[i])); rest.length;) {
            Text item = text_split(&rest, ',');
            while (text_strip_prefix(&item, " "))
                continue;
            PUSH(arena, items, text_copy(arena, item));
        }
    }
}

typedef struct PragmaState {
    Words items;
    ARRAY(Words) pushed;
} PragmaState;

/* `line` starts after `#pragma GCC`. */
static void obey(Arena *arena, CTokens line, PragmaState *state)
{
    const CToken *name = line.count ? &line.items[0] : &(CToken){0};
    if (token_is(name, "push_options")) {
        PUSH(arena, &state->pushed, state->items);
    } else if (token_is(name, "pop_options") && state->pushed.count) {
        state->items = state->pushed.items[--state->pushed.count];
    } else if (token_is(name, "reset_options")) {
        state->items = (Words){0};
    } else if (token_is(name, "target")) {
        Words items = {0};
        words_add(arena, &items, &state->items);
        add_items(arena, line.items, line.count, &items);
        state->items = items;
    }
}

static void obey_operators(Arena *arena, const Site *site, PragmaState *state)
{
    const CToken *tokens = site->tokens.items;
    for (size_t i = 0; i + 2 < site->tokens.count; i++) {
        if (!token_is(&tokens[i], "_Pragma") || tokens[i + 2].kind != C_STRING)
            continue;
        CLexer lexer = c_lexer_of(arena, literal_value(arena, &tokens[i + 2]));
        CToken family = c_lexer_next(&lexer);
        if (token_is(&family, "GCC"))
            obey(arena, c_lexer_rest_of_line(&lexer), state);
    }
}

const Words *attributes_read_pragmas(Unit *unit)
{
    Arena *arena = unit->arena;
    Words *after = NEW_ARRAY(arena, Words, unit->pragmas.count);
    PragmaState state = {0};
    Location previous = 0;
    for (size_t i = 0; i < unit->pragmas.count && unit->job->toolchain->is_gcc; i++) {
        CXSourceLocation location = unit->pragmas.items[i];
        Location used = unit_used(unit, location);
        CLexer lexer = c_lexer_at(arena, &unit->worker->sources, used);
        if (used == unit_spelled(unit, location))
            obey(arena, c_lexer_rest_of_line(&lexer), &state);
        else if (used != previous)
            obey_operators(arena, site_at(unit, location), &state);
        previous = used;
        after[i] = state.items;
    }
    return after;
}

static void add_attributes(Arena *arena, CXCursor function, Attributes *attributes)
{
    if (!libclang.Cursor_hasAttrs(function))
        return;
    CXPrintingPolicy policy = libclang.getCursorPrintingPolicy(function);
    libclang.PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
    const char *text = take_string(arena, libclang.getCursorPrettyPrinted(function, policy));
    libclang.PrintingPolicy_dispose(policy);
    attributes->is_naked |= strstr(text, "((naked))") || strstr(text, "::naked]]");
    const char *target = strstr(text, "((target(");
    if (!target && !(target = strstr(text, "::target(")))
        return;
    CLexer lexer = c_lexer_of(arena, target);
    CTokens line = c_lexer_rest_of_line(&lexer);
    add_items(arena, line.items, line.count, &attributes->target);
}

typedef ARRAY(CXCursor) Cursors;

static bool is_same_declaration(CXCursor a, CXCursor b)
{
    return text_equal(cursor_key(&a), cursor_key(&b));
}

void attributes_note_declaration(Unit *unit, CXCursor declaration)
{
    CXCursor first = libclang.getCanonicalCursor(declaration);
    if (is_same_declaration(first, declaration) || libclang.isCursorDefinition(declaration))
        return;
    Text key = cursor_key(&first);
    key.start = text_copy(unit->arena, key);
    void **slot = map_slot(unit->arena, &unit->redeclarations, key);
    Cursors *others = *slot = *slot ? *slot : NEW(unit->arena, Cursors);
    PUSH(unit->arena, others, declaration);
}

Attributes attributes_of(Unit *unit, const Words *pragmas, CXCursor function)
{
    Attributes attributes = {0};
    CXSourceLocation location = libclang.getCursorLocation(function);
    size_t earlier;
    COUNT_WHILE(earlier, unit->pragmas.count,
                libclang.isBeforeInTranslationUnit(unit->pragmas.items[earlier], location));
    if (earlier)
        words_add(unit->arena, &attributes.target, &pragmas[earlier - 1]);
    /* Inherited attributes are not printed. */
    CXCursor first = libclang.getCanonicalCursor(function);
    if (!is_same_declaration(first, function))
        add_attributes(unit->arena, first, &attributes);
    const Cursors *others = map_find(&unit->redeclarations, cursor_key(&first));
    for (size_t i = 0; others && i < others->count; i++)
        add_attributes(unit->arena, others->items[i], &attributes);
    add_attributes(unit->arena, function, &attributes);
    return attributes;
}
