/* Gives the macro expander a unit's text and definitions. Conditions are not evaluated: libclang
 * says which ranges it skipped. */
#include "clang/expander.h"

/* Moves to the directive that ends the skipped range, if one starts at `hash`. */
static void leave_skipped_range(Expander *expander, Location hash)
{
    Unit *unit = expander->unit;
    if (!unit->skipped)
        unit->skipped = libclang.getAllSkippedRanges(unit->translation);
    const CXSourceRange *ranges = unit->skipped->ranges;
    size_t next;
    COUNT_WHILE(
        next, unit->skipped->count,
        libclang.isBeforeInTranslationUnit(libclang.getRangeStart(ranges[next]), expander->start));
    next += expander->skipped_count;
    if (next == unit->skipped->count ||
        unit_used(unit, libclang.getRangeStart(ranges[next])) != hash)
        return;
    Location end = unit_used(unit, libclang.getRangeEnd(ranges[next]));
    if (end > hash)
        expander->lexer.offset = end - expander->lexer.start;
    expander->skipped_count++;
}

static CToken next_in_file(Expander *expander)
{
    for (;;) {
        CToken token = c_lexer_next(&expander->lexer);
        if (!token.starts_line || !token_is(&token, "#"))
            return token;
        leave_skipped_range(expander, token.span.begin);
        CTokens line = c_lexer_rest_of_line(&expander->lexer);
        expander->epoch += line.count && token_is(&line.items[0], "define");
    }
}

/* As in GCC: the token's own line if it is written in the site, and else the site's first. */
static unsigned current_line(const Expander *expander, const CToken *token)
{
    Span first = expander->consumed.items[0];
    Location here = expander->lexer.start + (Location)expander->lexer.offset;
    bool is_written = first.begin <= token->span.begin && token->span.begin < here;
    return unit_place(expander->unit, is_written ? token->span : first).line;
}

static const char *current_file(const Expander *expander)
{
    CXString name;
    libclang.getPresumedLocation(expander->start, &name, NULL, NULL);
    return take_string(expander->unit->arena, name);
}

static const char *built_in(MacroExpander *macros, const CToken *name)
{
    Expander *expander = (Expander *)macros;
    if (token_is(name, "__FILE__"))
        return format_text(macros->arena, "\"%s\"", current_file(expander));
    bool is_counter = token_is(name, "__COUNTER__");
    if (!is_counter && !token_is(name, "__LINE__"))
        return NULL;
    expander->has_guessed = true;
    return format_text(macros->arena, "%u",
                       is_counter ? expander->counter++ : current_line(expander, name));
}

static CToken take(MacroExpander *macros)
{
    Expander *expander = (Expander *)macros;
    CToken token = next_in_file(expander);
    if (token.kind != C_END)
        PUSH(macros->arena, &expander->consumed, token.span);
    return token;
}

static CToken peek(const MacroExpander *macros)
{
    Expander ahead = *(const Expander *)macros;
    return next_in_file(&ahead);
}

static CMacro *find(MacroExpander *macros, Text name)
{
    const Expander *expander = (const Expander *)macros;
    return macros_find(expander->unit, name, expander->epoch);
}

Expander expander_start(Unit *unit, CXSourceLocation start)
{
    static const MacroHost host = {take, peek, find, built_in};
    return (Expander){
        /* Clang has done the same work already. */
        .macros = {&host, unit->arena, &unit->worker->scratch, .budget = SIZE_MAX},
        .unit = unit,
        .lexer = c_lexer_at(unit->arena, &unit->worker->sources, unit_used(unit, start)),
        .start = start,
        .epoch = macros_epoch(unit, start),
    };
}
