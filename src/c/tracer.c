/* A host for the macro expander. It keeps the full token behind each small one, and makes a full
 * token for whatever the expander makes. */
#include "c/tracer.h"

static uint32_t add_original(Tracer *tracer, CToken token)
{
    PUSH(tracer->expander.arena, &tracer->originals, token);
    return (uint32_t)tracer->originals.count - 1;
}

static AtomToken shrink(Tracer *tracer, const CToken *token)
{
    if (token->kind == C_END)
        return end_token();
    return (AtomToken){.atom = atom_of_token(tracer->expander.lexicon, token),
                       .origin = add_original(tracer, *token),
                       .flags = token->has_space ? TOKEN_SPACED : 0};
}

static AtomTokens shrink_all(Tracer *tracer, CTokens tokens, size_t first)
{
    AtomTokens small = {0};
    RESERVE(tracer->expander.arena, &small, tokens.count - first);
    for (size_t i = first; i < tokens.count; i++)
        small.items[small.count++] = shrink(tracer, &tokens.items[i]);
    return small;
}

static AtomToken take(MacroExpander *expander)
{
    Tracer *tracer = (Tracer *)expander;
    CToken token = tracer->source->take(tracer->source);
    return shrink(tracer, &token);
}

static bool parenthesis_follows(MacroExpander *expander)
{
    const TokenSource *source = ((Tracer *)expander)->source;
    CToken token = source->peek(source);
    return token_is(&token, "(");
}

/* `origins` has one for each byte. */
static uint32_t add_made(Tracer *tracer, const AtomToken *made, const Location *origins)
{
    CToken token = tracer->originals.items[made->origin];
    token.text = made->atom->text;
    token.kind = made->atom->kind;
    token.origins = origins;
    return add_original(tracer, token);
}

static uint32_t origin_of(MacroExpander *expander, const AtomToken *made, const MadePieces *pieces)
{
    Tracer *tracer = (Tracer *)expander;
    Location *origins = NEW_ARRAY(expander->arena, Location, made->atom->text.length);
    Location *next = origins;
    EACH (const MadePiece, piece, *pieces) {
        const CToken *from = &tracer->originals.items[piece->from->origin];
        for (size_t at = piece->offset; at < piece->offset + piece->length; at++)
            *next++ = at < from->text.length ? token_origin(from, at) : from->span.end;
    }
    return add_made(tracer, made, origins);
}

static bool give_built_in(MacroExpander *expander, AtomToken *token)
{
    Tracer *tracer = (Tracer *)expander;
    CToken name = tracer->originals.items[token->origin];
    Text value = text_of(tracer->source->spell_built_in(tracer->source, &name));
    Location *origins = NEW_ARRAY(expander->arena, Location, value.length);
    for (size_t i = 0; i < value.length; i++)
        origins[i] = name.span.begin;
    token->atom = atom_of_text(expander->lexicon, value);
    token->origin = add_made(tracer, token, origins);
    return true;
}

static MacroVersion *version_at(const Atom *name, size_t position)
{
    MacroVersion *version = name ? (MacroVersion *)name->macro : NULL;
    while (version && version->position > position)
        version = version->earlier;
    return version && !version->is_undefined ? version : NULL;
}

static void read_version(Tracer *tracer, MacroVersion *version)
{
    if (!version->line.count)
        version->line = tracer->source->read_definition(tracer->source, version->position);
    AtomTokens line = shrink_all(tracer, version->line, version->line.count ? 1 : 0);
    version->macro = macro_read(tracer->expander.lexicon, line.items, line.count);
    version->is_read = true;
}

static bool only_renames(const CMacro *macro)
{
    for (const AtomToken *token = macro->body.next; token != macro->body.end; token++)
        if (token->atom->kind != C_NAME && token->use != USE_PASTE)
            return false;
    return !macro->takes_arguments && range_length(macro->body);
}

/* With `#define asm __asm__`, a statement is where `asm` is written, not in that definition. */
static const CMacro *with_alias(Tracer *tracer, const CMacro *macro, const AtomToken *name)
{
    Arena *arena = tracer->expander.arena;
    const CToken *use = &tracer->originals.items[name->origin];
    Span alias = use->alias.begin ? use->alias : use->span;
    size_t length = range_length(macro->body);
    if (!macros_spend(&tracer->expander, length))
        return macro;
    AtomToken *body = arena_copy(arena, macro->body.next, length, sizeof *body);
    for (size_t i = 0; i < length; i++) {
        body[i].origin = add_original(tracer, tracer->originals.items[body[i].origin]);
        tracer->originals.items[body[i].origin].alias = alias;
    }
    CMacro *copy = arena_copy(arena, macro, 1, sizeof *macro);
    copy->body = (AtomRange){body, body + length};
    return copy;
}

static const CMacro *find(MacroExpander *expander, const AtomToken *name)
{
    Tracer *tracer = (Tracer *)expander;
    MacroVersion *version = version_at(name->atom, tracer->source->now);
    if (!version)
        return NULL;
    if (!version->is_read)
        read_version(tracer, version);
    const CMacro *macro = &version->macro;
    return only_renames(macro) ? with_alias(tracer, macro, name) : macro;
}

Tracer *tracer_new(Arena *arena)
{
    static const MacroHost host = {take, parenthesis_follows, origin_of, find};
    Tracer *tracer = NEW(arena, Tracer);
    tracer->expander = (MacroExpander){&host, arena, lexicon_new(arena), .budget = 0};
    add_original(tracer, (CToken){{"", 0}, .kind = C_END});
    return tracer;
}

MacroVersion *tracer_define(Tracer *tracer, Text name, size_t position)
{
    Atom *atom = atom_of_text(tracer->expander.lexicon, name);
    MacroVersion *version = NEW(tracer->expander.arena, MacroVersion);
    version->position = position;
    version->earlier = (MacroVersion *)atom->macro;
    if (atom->kind == C_NAME)
        atom->macro = &version->macro;
    return version;
}

void tracer_define_built_in(Tracer *tracer, Text name)
{
    MacroVersion *version = tracer_define(tracer, name, 0);
    version->macro.evaluate = give_built_in;
    version->is_read = true;
}

MacroVersion *tracer_find(const Tracer *tracer, Text name, size_t position)
{
    return version_at(lexicon_find(tracer->expander.lexicon, name), position);
}

bool traced_step(TokenSource *source, CToken *token)
{
    Tracer *tracer = source->tracer;
    tracer->source = source;
    AtomToken small;
    bool is_plain = macros_step(&tracer->expander, &small);
    *token = tracer->originals.items[small.origin];
    token->has_space = small.flags & TOKEN_SPACED;
    token->is_painted = small.flags & TOKEN_PAINTED;
    return is_plain;
}

bool traced_is_idle(TokenSource *source)
{
    return macros_are_idle(&source->tracer->expander);
}

bool traced_condition_holds(TokenSource *source, CTokens condition)
{
    Tracer *tracer = source->tracer;
    tracer->source = source;
    AtomTokens line = shrink_all(tracer, condition, 0);
    return condition_holds(&tracer->expander, range_of(&line, 0, line.count));
}
