/* The standard's algorithm for macros, on stacks. A replacement is put together at the end of the
 * output, and then takes the place of its arguments in the pool. */
#include "clang/skim/unit.h"

/* A unit that needs more is left to libclang. */
enum {
    POOL_SIZE = 1 << 19,
    RUN_LIMIT = 1 << 10,
    ARGUMENT_LIMIT = 1 << 13,
    OUTPUT_LIMIT = 1 << 24,
    BUDGET = 1 << 27, /* of steps, such as a token that a macro gives */
};

typedef struct SkimArgument {
    SkimRange written;
    bool is_expanded;
    size_t begin; /* of its expansion, in the output */
    size_t end;
} SkimArgument;

typedef struct Call {
    const SkimMacro *macro;
    SkimArgument *arguments;
} Call;

void skim_reserve_stacks(Skim *skim)
{
    Skimmer *skimmer = skim->skimmer;
    Arena *arena = &skim->worker->arena;
    skimmer->output.count = skimmer->arguments.count = 0;
    RESERVE(arena, &skimmer->pool, POOL_SIZE);
    RESERVE(arena, &skimmer->runs, RUN_LIMIT);
    RESERVE(arena, &skimmer->arguments, ARGUMENT_LIMIT);
    skim->output = &skimmer->output;
    skim->pool_end = skimmer->pool.items;
    skim->run = skimmer->runs.items;
    *skim->run = (TokenRun){.pool_end = skim->pool_end};
    skim->budget = BUDGET;
}

void skim_spend(Skim *skim, size_t work)
{
    skim_require(skim, work < skim->budget && skim->output->count < OUTPUT_LIMIT);
    skim->budget -= work;
}

/* Takes the list off `line`, and leaves the names in the output. */
static void read_parameters(Skim *skim, SkimRange *line, SkimMacro *macro)
{
    AtomRole previous = ATOM_OPEN;
    for (line->next++;; line->next++) {
        skim_require(skim, line->next < line->end && macro->parameter_count < ARGUMENT_LIMIT);
        SkimToken token = *line->next;
        AtomRole role = token.atom->role;
        if (role == ATOM_CLOSE)
            break;
        macro->is_variadic = role == ATOM_ELLIPSIS;
        if (macro->is_variadic && previous < ATOM_NAME)
            token.atom = skim_atom(&skim->skimmer->lexicon, text_of("__VA_ARGS__"));
        if (skim_is_name(token.atom)) {
            PUSH(&skim->worker->arena, skim->output, token);
            macro->parameter_count++;
        }
        previous = role;
    }
    line->next++;
}

const SkimMacro *skim_read_macro(Skim *skim, Arena *arena, SkimRange line)
{
    SkimMacro *macro = NEW(arena, SkimMacro);
    size_t first = skim->output->count;
    macro->takes_arguments = line.next < line.end && line.next->atom->role == ATOM_OPEN &&
                             !(line.next->flags & SKIM_SPACED);
    if (macro->takes_arguments)
        read_parameters(skim, &line, macro);
    macro->body = line;
    for (SkimToken *token = (SkimToken *)line.next; token < line.end; token++) {
        bool is_last = token + 1 == line.end;
        if (token->atom->role == ATOM_PASTE) {
            skim_require(skim, token != line.next && !is_last);
            macro->pastes = true;
        }
        skim_spend(skim, macro->parameter_count);
        for (uint16_t i = 0; i < macro->parameter_count; i++)
            if (skim->output->items[first + i].atom == token->atom)
                token->parameter = i + 1;
    }
    skim->output->count = first;
    if (line.next < line.end)
        ((SkimToken *)line.next)->flags &= (uint16_t)~SKIM_SPACED;
    return macro;
}

static void push_run(Skim *skim, SkimRange tokens, Atom *macro)
{
    skim_require(skim, skim->run + 1 < skim->skimmer->runs.items + RUN_LIMIT);
    *++skim->run = (TokenRun){tokens, macro, skim->pool_end,
                              macro && macro->is_system_macro ? SKIM_SYSTEM : 0};
    if (macro)
        macro->is_expanding = true;
}

void skim_isolate(Skim *skim, SkimRange tokens)
{
    push_run(skim, tokens, NULL);
    skim->isolation++;
}

static void pop_spent_runs(Skim *skim)
{
    for (; skim->run->macro && skim->run->tokens.next == skim->run->tokens.end; skim->run--)
        skim->run->macro->is_expanding = false;
}

void skim_end_isolation(Skim *skim)
{
    skim_require(skim, skim_take(skim).atom->role == ATOM_END);
    skim->pool_end = skim->run--->pool_end;
    skim->isolation--;
    skim->owed_flags = 0;
}

bool skim_is_idle(Skim *skim)
{
    pop_spent_runs(skim);
    return skim->run == skim->skimmer->runs.items;
}

static inline SkimToken take(Skim *skim)
{
    static Atom end = {.role = ATOM_END, .text = {"", 0}};
    if (skim->run->tokens.next == skim->run->tokens.end) {
        if (skim_is_idle(skim))
            return skim_take_written(skim);
        if (skim->run->tokens.next == skim->run->tokens.end)
            return (SkimToken){.atom = &end};
    }
    SkimToken token = *skim->run->tokens.next++;
    token.flags |= skim->run->flags | (token.atom->is_expanding ? SKIM_PAINTED : 0);
    return token;
}

SkimToken skim_take(Skim *skim)
{
    return take(skim);
}

static bool parenthesis_follows(Skim *skim)
{
    if (skim_is_idle(skim)) {
        const SkimToken *next = skim->inclusion->next;
        return !(next->flags & SKIM_DIRECTIVE) && next->atom->role == ATOM_OPEN;
    }
    SkimRange rest = skim->run->tokens;
    return rest.next < rest.end && rest.next->atom->role == ATOM_OPEN;
}

static void require_room(Skim *skim, size_t count)
{
    skim_require(skim, count < (size_t)(skim->skimmer->pool.items + POOL_SIZE - skim->pool_end));
}

/* False if it is the last. */
static bool read_argument(Skim *skim, bool takes_commas, SkimArgument *argument)
{
    const SkimToken *start = skim->pool_end;
    for (size_t depth = 0;;) {
        SkimToken token = take(skim);
        AtomRole role = token.atom->role;
        if (!depth && (role == ATOM_CLOSE || (role == ATOM_COMMA && !takes_commas))) {
            *argument = (SkimArgument){.written = {start, skim->pool_end}};
            skim_spend(skim, (size_t)(skim->pool_end - start) + 1);
            return role == ATOM_COMMA;
        }
        skim_require(skim, role != ATOM_END);
        depth += (size_t)(role == ATOM_OPEN) - (role == ATOM_CLOSE);
        require_room(skim, 1);
        *skim->pool_end++ = token;
    }
}

static bool is_empty(SkimRange tokens)
{
    return tokens.next == tokens.end;
}

static void read_arguments(Skim *skim, const Call *call)
{
    const SkimMacro *macro = call->macro;
    size_t count = 0;
    take(skim);
    skim->call_depth++;
    for (bool has_more = true; has_more; count++) {
        skim_require(skim, count < macro->parameter_count || !count);
        has_more = read_argument(skim, macro->is_variadic && count + 1 == macro->parameter_count,
                                 &call->arguments[count]);
    }
    skim->call_depth--;
    if (macro->is_variadic && count < macro->parameter_count)
        call->arguments[count++] = (SkimArgument){0};
    skim_require(skim, macro->parameter_count ? count == macro->parameter_count
                                              : is_empty(call->arguments->written));
}

static void add_token(Skim *skim, SkimToken token)
{
    PUSH(&skim->worker->arena, skim->output, token);
}

static void add_expanded(Skim *skim, SkimArgument *argument)
{
    SkimTokens *output = skim->output;
    if (argument->is_expanded) {
        skim_spend(skim, argument->end - argument->begin);
        for (size_t i = argument->begin; i < argument->end; i++)
            add_token(skim, output->items[i]);
        return;
    }
    argument->is_expanded = true;
    argument->begin = output->count;
    skim_isolate(skim, argument->written);
    for (SkimToken token; (token = skim_next(skim)).atom->role != ATOM_END;)
        add_token(skim, token);
    skim_end_isolation(skim);
    argument->end = output->count;
}

/* A token that is made of others has the origins and flags of all. */
static void absorb(SkimToken *made, const SkimToken *part)
{
    made->origin = (uint32_t)skim_mix(made->origin, part->origin);
    made->flags |= part->flags & (SKIM_SYSTEM | SKIM_COUNTED | SKIM_VAGUE);
}

static void spell(Skim *skim, SkimToken *made)
{
    Buffer *spelling = &skim->skimmer->spelling;
    skim_spend(skim, spelling->bytes.count);
    made->atom =
        skim_atom(&skim->skimmer->lexicon, (Text){spelling->bytes.items, spelling->bytes.count});
    spelling->bytes.count = 0;
}

static SkimToken stringify(Skim *skim, SkimToken made, SkimRange tokens)
{
    Buffer *spelling = &skim->skimmer->spelling;
    buffer_add_char(spelling, '"');
    for (const SkimToken *token = tokens.next; token < tokens.end; token++) {
        Text text = token->atom->text;
        bool is_literal = token->atom->role == ATOM_STRING || token->atom->role == ATOM_CHARACTER;
        if (token != tokens.next && token->flags & SKIM_SPACED)
            buffer_add_char(spelling, ' ');
        for (size_t i = 0; i < text.length; i++) {
            if (is_literal && (text.start[i] == '"' || text.start[i] == '\\'))
                buffer_add_char(spelling, '\\');
            buffer_add_char(spelling, text.start[i]);
        }
        absorb(&made, token);
    }
    buffer_add_char(spelling, '"');
    spell(skim, &made);
    return made;
}

static void paste(Skim *skim, SkimToken *left, const SkimToken *right)
{
    buffer_add(&skim->skimmer->spelling, left->atom->text);
    buffer_add(&skim->skimmer->spelling, right->atom->text);
    absorb(left, right);
    spell(skim, left);
    left->flags &= (uint16_t)~SKIM_PAINTED;
    skim_require(skim, left->atom->role != ATOM_STRANGE && !(left->flags & SKIM_VAGUE));
}

static bool starts_with(SkimRange tokens, AtomRole role)
{
    return tokens.next < tokens.end && tokens.next->atom->role == role;
}

static void substitute(Skim *skim, const Call *call, SkimRange body);

/* From the parenthesis after __VA_OPT__. */
static void add_option(Skim *skim, const Call *call, SkimRange *body)
{
    skim_require(skim, call->macro->is_variadic && starts_with(*body, ATOM_OPEN));
    const SkimToken *start = ++body->next;
    for (size_t depth = 1; depth; body->next++) {
        skim_require(skim, !is_empty(*body) && !starts_with(*body, ATOM_VA_OPT));
        depth += (size_t)starts_with(*body, ATOM_OPEN) - starts_with(*body, ATOM_CLOSE);
    }
    SkimRange rest = call->arguments[call->macro->parameter_count - 1].written;
    /* A macro among them might stand for nothing. */
    skim_require(skim,
                 !starts_with(*body, ATOM_PASTE) && (is_empty(rest) || !rest.next->atom->macro));
    if (!is_empty(rest))
        substitute(skim, call, (SkimRange){start, body->next - 1});
}

/* Adds the next operand of the body. An argument beside # or ## is not expanded. */
static void add_operand(Skim *skim, const Call *call, SkimRange *body, bool is_pasted)
{
    skim_require(skim, !is_empty(*body));
    SkimToken token = *body->next++;
    if (token.parameter) {
        SkimArgument *argument = &call->arguments[token.parameter - 1];
        if (!is_pasted && !starts_with(*body, ATOM_PASTE)) {
            add_expanded(skim, argument);
            return;
        }
        skim_spend(skim, (size_t)(argument->written.end - argument->written.next));
        for (const SkimToken *each = argument->written.next; each < argument->written.end; each++)
            add_token(skim, *each);
    } else if (token.atom->role == ATOM_HASH && call->macro->takes_arguments) {
        skim_require(skim, !is_empty(*body) && body->next->parameter);
        SkimRange written = call->arguments[body->next++->parameter - 1].written;
        add_token(skim, stringify(skim, token, written));
    } else if (token.atom->role == ATOM_VA_OPT) {
        skim_require(skim, !is_pasted);
        add_option(skim, call, body);
    } else {
        add_token(skim, token);
    }
}

/* `left` is where the tokens before the ## start in the output, and the body is at what follows. */
static void add_pasted(Skim *skim, const Call *call, SkimRange *body, size_t left)
{
    SkimTokens *output = skim->output;
    const SkimMacro *macro = call->macro;
    size_t right = output->count;
    bool is_rest = macro->is_variadic && body->next->parameter == macro->parameter_count;
    add_operand(skim, call, body, true);
    if (left == right)
        return;
    /* In GNU C, `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are none. */
    if (is_rest && output->items[right - 1].atom->role == ATOM_COMMA) {
        output->count -=
            output->count == right && !(skim->is_strict_c && macro->parameter_count == 1);
    } else if (output->count > right) {
        paste(skim, &output->items[right - 1], &output->items[right]);
        output->count--;
        memmove(output->items + right, output->items + right + 1,
                (output->count - right) * sizeof(SkimToken));
    }
}

static void substitute(Skim *skim, const Call *call, SkimRange body)
{
    SkimTokens *output = skim->output;
    while (!is_empty(body)) {
        size_t start = output->count;
        uint16_t space = body.next->flags & SKIM_SPACED;
        add_operand(skim, call, &body, false);
        while (starts_with(body, ATOM_PASTE)) {
            body.next++;
            add_pasted(skim, call, &body, start);
        }
        if (output->count > start)
            output->items[start].flags =
                (output->items[start].flags & (uint16_t)~SKIM_SPACED) | space;
    }
}

static SkimRange replacement_of(Skim *skim, const SkimMacro *macro)
{
    Skimmer *skimmer = skim->skimmer;
    SkimToken *place = skim->pool_end;
    size_t start = skim->output->count;
    size_t earlier = skimmer->arguments.count;
    Call call = {macro, skimmer->arguments.items + earlier};
    skimmer->arguments.count += macro->parameter_count + 1U;
    skim_require(skim, skimmer->arguments.count < ARGUMENT_LIMIT);
    if (macro->takes_arguments)
        read_arguments(skim, &call);
    substitute(skim, &call, macro->body);
    skimmer->arguments.count = earlier;

    size_t count = skim->output->count - start;
    skim->output->count = start;
    skim->pool_end = place;
    require_room(skim, count);
    if (count) {
        memcpy(place, skim->output->items + start, count * sizeof *place);
        place->flags &= (uint16_t)~SKIM_SPACED;
    }
    skim->pool_end += count;
    return (SkimRange){place, skim->pool_end};
}

static bool expand(Skim *skim, SkimToken *name)
{
    const SkimMacro *macro = name->atom->macro;
    /* What such a name means would differ from one unit to the next. */
    skim_require(skim, !(name->flags & SKIM_COUNTED));
    if (macro->evaluate)
        return macro->evaluate(skim, name);
    if (macro->takes_arguments && !parenthesis_follows(skim))
        return true;
    skim->pool_end = skim->run->pool_end;
    SkimRange tokens = macro->body;
    if (macro->takes_arguments || macro->pastes)
        tokens = replacement_of(skim, macro);
    skim_spend(skim, (size_t)(tokens.end - tokens.next) + 1);
    push_run(skim, tokens, name->atom);
    skim->owed_flags = name->flags & SKIM_SPACED;
    return false;
}

static inline bool step(Skim *skim, SkimToken *token)
{
    *token = take(skim);
    token->flags |= skim->owed_flags;
    skim->owed_flags = 0;
    return !token->atom->macro || token->flags & SKIM_PAINTED || expand(skim, token);
}

bool skim_step(Skim *skim, SkimToken *token)
{
    return step(skim, token);
}

SkimToken skim_next(Skim *skim)
{
    SkimToken token;
    while (!step(skim, &token))
        continue;
    return token;
}

bool skim_is_defined(Skim *skim, const char *name)
{
    return skim_atom(&skim->skimmer->lexicon, text_of(name))->macro != NULL;
}
