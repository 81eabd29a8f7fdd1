/* The standard's algorithm, with a stack of replacements and a flag on each macro that is being
 * expanded. Conditions are not evaluated: libclang says which ranges it skipped. */
#include "clang/expander.h"

typedef struct Argument {
    CTokens written;
    CTokens expanded;
    bool is_expanded;
} Argument;

typedef struct Call {
    Expander *expander;
    const CMacro *macro;
    Argument *arguments; /* one for each parameter */
} Call;

Expander expander_start(Unit *unit, CXSourceLocation start)
{
    return (Expander){
        .unit = unit,
        .scratch = &unit->worker->scratch,
        .lexer = lexer_at(unit->arena, &unit->worker->sources, unit_used(unit, start)),
        .start = start,
        .epoch = macros_epoch(unit, start),
    };
}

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
        CToken token = lexer_next(&expander->lexer);
        if (!token.starts_line || !token_is(&token, "#"))
            return token;
        leave_skipped_range(expander, token.span.begin);
        CTokens line = lexer_rest_of_line(&expander->lexer);
        expander->epoch += line.count && token_is(&line.items[0], "define");
    }
}

bool expander_is_idle(Expander *expander)
{
    for (Replacement *top; (top = expander->innermost); expander->innermost = top->outer) {
        if (top == expander->floor || top->next < top->tokens.count)
            return false;
        top->macro->is_active = false;
    }
    return true;
}

static CToken next_unexpanded(Expander *expander)
{
    if (expander_is_idle(expander)) {
        CToken token = next_in_file(expander);
        if (token.kind != C_END)
            PUSH(expander->unit->arena, &expander->consumed, token.span);
        return token;
    }
    Replacement *top = expander->innermost;
    return top->next < top->tokens.count ? top->tokens.items[top->next++] : (CToken){0};
}

static bool parenthesis_follows(Expander *expander)
{
    if (expander_is_idle(expander)) {
        Expander ahead = *expander;
        CToken token = next_in_file(&ahead);
        return token_is(&token, "(");
    }
    const Replacement *top = expander->innermost;
    return top->next < top->tokens.count && token_is(&top->tokens.items[top->next], "(");
}

/* The macro that a token may expand to. */
static CMacro *macro_named(Expander *expander, CToken *token)
{
    if (token->kind != C_NAME || token->is_painted)
        return NULL;
    CMacro *macro = macros_find(expander->unit, token->text, expander->epoch);
    token->is_painted = macro && macro->is_active;
    return token->is_painted ? NULL : macro;
}

static Argument *read_arguments(Expander *expander, const CMacro *macro)
{
    Argument *arguments = NEW_ARRAY(expander->scratch, Argument, macro->parameters.count + 1);
    size_t index = 0;
    next_unexpanded(expander);
    for (size_t depth = 0;;) {
        CToken token = next_unexpanded(expander);
        if (token.kind == C_END || (token_is(&token, ")") && depth-- == 0))
            return arguments;
        depth += token_is(&token, "(");
        macro_named(expander, &token);
        if (token_is(&token, ",") && !depth && index + 1 < macro->parameters.count)
            index++;
        else
            PUSH(expander->scratch, &arguments[index].written, token);
    }
}

static CTokens expanded_argument(Expander *expander, Argument *argument)
{
    if (argument->is_expanded)
        return argument->expanded;
    argument->is_expanded = true;
    Replacement alone = {.tokens = argument->written, .outer = expander->innermost};
    const Replacement *floor = expander->floor;
    expander->floor = expander->innermost = &alone;
    for (CToken token;;) {
        if (!expander_step(expander, &token))
            continue;
        if (token.kind == C_END)
            break;
        PUSH(expander->scratch, &argument->expanded, token);
    }
    expander->innermost = alone.outer;
    expander->floor = floor;
    return argument->expanded;
}

/* A token that is made of the bytes of others. */
typedef struct Joiner {
    Buffer text;
    ARRAY(Location) origins;
} Joiner;

static void join_byte(Joiner *joiner, char c, Location origin)
{
    buffer_add_char(&joiner->text, c);
    PUSH(joiner->text.arena, &joiner->origins, origin);
}

static void join_token(Joiner *joiner, const CToken *token, bool is_quoted)
{
    bool escapes = is_quoted && (token->kind == C_STRING || token->kind == C_OTHER);
    for (size_t i = 0; i < token->text.length; i++) {
        char c = token->text.start[i];
        if (escapes && (c == '"' || c == '\\'))
            join_byte(joiner, '\\', token_origin(token, i));
        join_byte(joiner, c, token_origin(token, i));
    }
}

static CToken stringify(Arena *arena, const CToken *hash, CTokens tokens)
{
    Joiner joiner = {.text = {.arena = arena}};
    join_byte(&joiner, '"', hash->span.begin);
    for (size_t i = 0; i < tokens.count; i++) {
        if (i && tokens.items[i].has_space)
            join_byte(&joiner, ' ', tokens.items[i - 1].span.end);
        join_token(&joiner, &tokens.items[i], true);
    }
    join_byte(&joiner, '"', hash->span.begin);
    return (CToken){.kind = C_STRING,
                    .text = buffer_text(&joiner.text),
                    .origins = joiner.origins.items,
                    .span = tokens.count ? tokens.items[0].span : hash->span};
}

static void paste(Arena *arena, CToken *left, const CToken *right)
{
    Joiner joiner = {.text = {.arena = arena}};
    join_token(&joiner, left, false);
    join_token(&joiner, right, false);
    left->text = buffer_text(&joiner.text);
    left->origins = joiner.origins.items;
    left->is_painted = false;
    Lexer lexer = lexer_of(arena, left->text.start);
    left->kind = lexer_next(&lexer).kind;
}

static Argument *argument_named(const Call *call, const CToken *token)
{
    for (size_t i = 0; token->kind == C_NAME && i < call->macro->parameters.count; i++)
        if (text_equal(token->text, call->macro->parameters.items[i]))
            return &call->arguments[i];
    return NULL;
}

static Argument *variable_arguments(const Call *call)
{
    return call->macro->is_variadic ? &call->arguments[call->macro->parameters.count - 1] : NULL;
}

static CTokens substitute(const Call *call, CTokens body);

/* From the parenthesis after __VA_OPT__. */
static CTokens take_option(const Call *call, CTokens body, size_t *next)
{
    size_t start = ++*next;
    for (size_t depth = 1; depth && *next < body.count; ++*next)
        depth += (size_t)token_is(&body.items[*next], "(") - token_is(&body.items[*next], ")");
    if (*next == start || !expanded_argument(call->expander, variable_arguments(call)).count)
        return (CTokens){0};
    return substitute(call, (CTokens){.items = body.items + start, .count = *next - start - 1});
}

/* What the next operand of the body stands for. An argument beside # or ## is not expanded. */
static CTokens take_operand(const Call *call, CTokens body, size_t *next, bool as_written)
{
    CToken *token = &body.items[(*next)++];
    bool has_more = *next < body.count;
    if (call->macro->takes_arguments && has_more && token_is(token, "#")) {
        CToken string =
            stringify(call->expander->unit->arena, token, take_operand(call, body, next, true));
        return (CTokens){.items = arena_copy(call->expander->scratch, &string, 1, sizeof string),
                         .count = 1};
    }
    if (call->macro->is_variadic && has_more && token_is(token, "__VA_OPT__"))
        return take_option(call, body, next);
    Argument *argument = argument_named(call, token);
    if (!argument)
        return (CTokens){.items = token, .count = 1};
    as_written |= has_more && token_is(&body.items[*next], "##");
    return as_written ? argument->written : expanded_argument(call->expander, argument);
}

static CTokens substitute(const Call *call, CTokens body)
{
    Expander *expander = call->expander;
    CTokens result = {0};
    size_t left_start = 0; /* where the tokens that ## would paste to start */
    bool has_space = false;
    for (size_t next = 0; next < body.count;) {
        bool pastes = next && next + 1 < body.count && token_is(&body.items[next], "##");
        const CToken *first = &body.items[next += pastes];
        /* In GNU C, `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are none. */
        bool follows_comma = pastes && token_is(&body.items[next - 2], ",") &&
                             call->macro->is_variadic &&
                             argument_named(call, first) == variable_arguments(call);
        CTokens operand = take_operand(call, body, &next, pastes);
        if (follows_comma && !operand.count)
            result.count = left_start;
        if (!pastes || follows_comma)
            left_start = result.count;
        has_space |= !pastes && first->has_space;
        for (size_t i = 0; i < operand.count; i++, has_space = false) {
            if (i == 0 && left_start < result.count) {
                paste(expander->unit->arena, &result.items[result.count - 1], &operand.items[0]);
                continue;
            }
            PUSH(expander->scratch, &result, operand.items[i]);
            if (i == 0 && !follows_comma)
                result.items[result.count - 1].has_space = has_space;
        }
    }
    return result;
}

/* With `#define asm __asm__`, a statement is where `asm` is written, not in that definition. */
static void note_alias(const CToken *name, CTokens replacement)
{
    EACH (const CToken, token, replacement)
        if (token->kind != C_NAME)
            return;
    EACH (CToken, token, replacement)
        token->alias = name->alias.begin ? name->alias : name->span;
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

static void expand_builtin(Expander *expander, CToken *token)
{
    Arena *arena = expander->unit->arena;
    const char *value;
    if (token_is(token, "__COUNTER__"))
        value = format_text(arena, "%u", expander->counter++);
    else if (token_is(token, "__LINE__"))
        value = format_text(arena, "%u", current_line(expander, token));
    else if (token_is(token, "__FILE__"))
        value = format_text(arena, "\"%s\"", current_file(expander));
    else
        return;
    expander->has_guessed |= *value != '"';
    Joiner joiner = {.text = {.arena = arena}};
    for (const char *c = value; *c; c++)
        join_byte(&joiner, *c, token->span.begin);
    token->kind = *value == '"' ? C_STRING : C_OTHER;
    token->text = text_of(value);
    token->origins = joiner.origins.items;
}

bool expander_step(Expander *expander, CToken *token)
{
    *token = next_unexpanded(expander);
    token->has_space |= expander->owes_space;
    expander->owes_space = false;
    CMacro *macro = macro_named(expander, token);
    if (!macro || (macro->takes_arguments && !parenthesis_follows(expander))) {
        expand_builtin(expander, token);
        return true;
    }
    Call call = {expander, macro, macro->takes_arguments ? read_arguments(expander, macro) : NULL};
    Replacement *replacement = NEW(expander->scratch, Replacement);
    replacement->tokens = substitute(&call, macro->body);
    if (!macro->takes_arguments)
        note_alias(token, replacement->tokens);
    if (replacement->tokens.count)
        replacement->tokens.items[0].has_space = false;
    expander->owes_space = token->has_space;
    replacement->macro = macro;
    replacement->outer = expander->innermost;
    expander->innermost = replacement;
    macro->is_active = true;
    return false;
}
