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
        expander->source.now += line.count && token_is(&line.items[0], "define");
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

static const char *spell_built_in(TokenSource *source, const CToken *name)
{
    Expander *expander = (Expander *)source;
    Arena *arena = expander->unit->arena;
    if (token_is(name, "__FILE__"))
        return format_text(arena, "\"%s\"", current_file(expander));
    expander->has_guessed = true;
    return format_text(arena, "%u",
                       token_is(name, "__COUNTER__") ? expander->counter++
                                                     : current_line(expander, name));
}

static CToken take(TokenSource *source)
{
    Expander *expander = (Expander *)source;
    CToken token = next_in_file(expander);
    if (token.kind != C_END)
        PUSH(expander->unit->arena, &expander->consumed, token.span);
    return token;
}

static CToken peek(const TokenSource *source)
{
    Expander ahead = *(const Expander *)source;
    return next_in_file(&ahead);
}

static CTokens read_definition(TokenSource *source, size_t position)
{
    return macros_definition(((Expander *)source)->unit, position);
}

Expander expander_start(Unit *unit, CXSourceLocation start)
{
    Tracer *tracer = macros_tracer(unit);
    /* Clang has done the same work already. */
    tracer->expander.budget = SIZE_MAX;
    tracer->expander.owed_space = 0;
    return (Expander){
        .source = {tracer, macros_epoch(unit, start), take, peek, read_definition, spell_built_in},
        .unit = unit,
        .lexer = c_lexer_at(unit->arena, &unit->worker->sources, unit_used(unit, start)),
        .start = start,
    };
}
