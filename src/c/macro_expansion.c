/* The standard's algorithm for macros, with a stack of the runs that wait to be scanned and a flag
 * on each name that is being expanded. Runs and calls are used again, with their arrays. */
#include "c/macro_call.h"

enum {
    DEEPEST_CALL = 1000 /* beyond which the macros in an argument are left for later */
};

static TokenRun *new_run(MacroExpander *expander)
{
    TokenRun *run = expander->spare_runs ? expander->spare_runs : NEW(expander->arena, TokenRun);
    expander->spare_runs = run->outer;
    run->made.count = run->end_space = 0;
    return run;
}

static void push_run(MacroExpander *expander, TokenRun *run, AtomRange tokens, Atom *macro)
{
    run->rest = tokens;
    run->macro = macro;
    run->flags = macro ? macro->macro_flags : 0;
    run->outer = expander->run;
    expander->run = run;
}

static void pop_run(MacroExpander *expander)
{
    TokenRun *run = expander->run;
    if (run->macro)
        run->macro->is_expanding = false;
    expander->owed_space |= run->end_space;
    expander->run = run->outer;
    run->outer = expander->spare_runs;
    expander->spare_runs = run;
}

bool macros_are_idle(MacroExpander *expander)
{
    for (const TokenRun *run; (run = expander->run); pop_run(expander))
        if (run->rest.next != run->rest.end || !run->macro)
            return false;
    return true;
}

void macros_isolate(MacroExpander *expander, AtomRange tokens)
{
    push_run(expander, new_run(expander), tokens, NULL);
    expander->isolation++;
}

void macros_end_isolation(MacroExpander *expander)
{
    while (macros_take(expander).atom->role != ATOM_END)
        expander->is_unsure = true;
    pop_run(expander);
    expander->isolation--;
}

static inline AtomToken take_from_run(TokenRun *run)
{
    AtomToken token = *run->rest.next++;
    token.flags |= run->flags | (token.atom->is_expanding ? TOKEN_PAINTED : 0);
    return token;
}

AtomToken macros_take(MacroExpander *expander)
{
    AtomToken token;
    if (macros_are_idle(expander))
        token = expander->host->take(expander);
    else
        token = range_length(expander->run->rest) ? take_from_run(expander->run) : end_token();
    token.flags |= expander->owed_space;
    expander->owed_space = 0;
    return token;
}

/* As macros_take, but quick in the middle of a run. */
static inline AtomToken take(MacroExpander *expander)
{
    TokenRun *run = expander->run;
    bool is_plain = run && run->rest.next != run->rest.end && !expander->owed_space;
    return is_plain ? take_from_run(run) : macros_take(expander);
}

static bool parenthesis_follows(MacroExpander *expander)
{
    return macros_are_idle(expander) ? expander->host->parenthesis_follows(expander)
                                     : range_starts_with(expander->run->rest, ATOM_OPEN);
}

static bool may_expand(const AtomToken *token)
{
    return token->atom->macro && !(token->flags & TOKEN_PAINTED);
}

/* Returns the role of the token that ends it. */
static AtomRole read_argument(MacroCall *call, bool takes_commas)
{
    MacroExpander *expander = call->expander;
    MacroArgument argument = {.begin = call->written.count};
    for (size_t depth = 0;;) {
        AtomToken token = take(expander);
        AtomRole role = token.atom->role;
        if (role == ATOM_END ||
            (!depth && (role == ATOM_CLOSE || (role == ATOM_COMMA && !takes_commas)))) {
            argument.end = call->written.count;
            macros_spend(expander, argument.end - argument.begin + 1);
            PUSH(expander->arena, &call->arguments, argument);
            return role;
        }
        depth += (size_t)(role == ATOM_OPEN) - (role == ATOM_CLOSE);
        argument.has_macro |= may_expand(&token);
        PUSH(expander->arena, &call->written, token);
    }
}

/* False if the call is never closed. */
static bool read_arguments(MacroCall *call)
{
    MacroExpander *expander = call->expander;
    const CMacro *macro = call->macro;
    size_t wanted = macro->parameter_count;
    AtomRole last = ATOM_COMMA;
    take(expander);
    expander->open_calls++;
    while (last == ATOM_COMMA)
        last = read_argument(call, macro->is_variadic && call->arguments.count + 1 == wanted);
    expander->open_calls--;
    size_t given = call->arguments.count;
    given -= given == 1 && !call->written.count && wanted <= macro->is_variadic;
    call->omits_rest = macro->is_variadic && given + 1 == wanted;
    expander->is_unsure |= last == ATOM_END || given + call->omits_rest != wanted;
    macros_spend(expander, wanted);
    while (call->arguments.count < wanted)
        PUSH(expander->arena, &call->arguments, (MacroArgument){0});
    return last != ATOM_END;
}

static MacroCall *start_call(MacroExpander *expander, const CMacro *macro)
{
    while (expander->calls.count < expander->depth)
        PUSH(expander->arena, &expander->calls, NEW(expander->arena, MacroCall));
    MacroCall *call = expander->calls.items[expander->depth - 1];
    call->expander = expander;
    call->macro = macro;
    call->arguments.count = call->written.count = call->expanded.count = 0;
    return call;
}

/* False if the name stays as it is. */
static bool replace(MacroExpander *expander, const CMacro *macro, const AtomToken *name)
{
    MacroCall *call = start_call(expander, macro);
    if (macro->takes_arguments && !(parenthesis_follows(expander) && read_arguments(call)))
        return false;
    TokenRun *run = new_run(expander);
    AtomRange tokens = macro->body;
    if (macro->takes_arguments || macro->pastes) {
        macro_substitute(call, run);
        tokens = range_of(&run->made, 0, run->made.count);
    }
    if (!macros_spend(expander, range_length(tokens) + 1))
        tokens = (AtomRange){0};
    push_run(expander, run, tokens, name->atom);
    name->atom->is_expanding = true;
    expander->owed_space = name->flags & TOKEN_SPACED;
    expander->is_unsure |= macro->is_malformed;
    return true;
}

const CMacro *macros_find(MacroExpander *expander, const AtomToken *name)
{
    const CMacro *macro = name->atom->macro;
    if (!macro)
        return NULL;
    name->atom->is_used = true;
    return expander->host->find ? expander->host->find(expander, name) : macro;
}

bool macros_have(MacroExpander *expander, const char *name)
{
    AtomToken token = {.atom = lexicon_find(expander->lexicon, text_of(name))};
    return token.atom && macros_find(expander, &token);
}

/* False if the name is gone. */
static bool expand(MacroExpander *expander, AtomToken *name)
{
    const CMacro *macro = macros_find(expander, name);
    expander->is_unsure |= expander->depth == DEEPEST_CALL;
    if (!macro || !expander->budget || expander->depth == DEEPEST_CALL)
        return true;
    expander->depth++;
    bool is_left =
        macro->evaluate ? macro->evaluate(expander, name) : !replace(expander, macro, name);
    expander->depth--;
    return is_left;
}

bool macros_step(MacroExpander *expander, AtomToken *token)
{
    *token = take(expander);
    return !may_expand(token) || expand(expander, token);
}

AtomToken macros_next(MacroExpander *expander)
{
    AtomToken token;
    while (!macros_step(expander, &token))
        continue;
    return token;
}

void macros_drain(MacroExpander *expander, Arena *arena, AtomTokens *output)
{
    while (!macros_are_idle(expander)) {
        AtomToken token = macros_take(expander);
        if (token.atom->role == ATOM_END)
            return;
        TokenRun *run = expander->run;
        RESERVE(arena, output, range_length(run->rest) + 1);
        AtomToken *next = output->items + output->count;
        for (; !may_expand(&token) && run->rest.next != run->rest.end; token = take_from_run(run))
            *next++ = token;
        output->count = (size_t)(next - output->items);
        if (!may_expand(&token) || expand(expander, &token))
            PUSH(arena, output, token);
    }
}
