/* The standard's algorithm, with a stack of replacements and a flag on each macro that is being
 * expanded. Every byte keeps its origin, through # and ## too. */
#include "c/macros.h"

enum {
    DEEPEST_ARGUMENT = 1000 /* beyond which the macros in an argument are left for later */
};

/* Tokens that wait to be scanned: a macro's replacement, or an argument. */
typedef struct Replacement {
    CTokens tokens;
    size_t next;
    CMacro *macro;
    struct Replacement *outer;
} Replacement;

typedef struct MacroArgument {
    CTokens written;
    CTokens expanded;
    bool is_expanded;
} MacroArgument;

typedef struct Call {
    MacroExpander *expander;
    const CMacro *macro;
    MacroArgument *arguments; /* one for each parameter */
    bool is_in_option;        /* within __VA_OPT__, which cannot hold another */
} Call;

bool macros_are_idle(MacroExpander *expander)
{
    for (Replacement *top; (top = expander->innermost); expander->innermost = top->outer) {
        if (top == expander->floor || top->next < top->tokens.count)
            return false;
        top->macro->is_active = false;
    }
    return true;
}

static CToken next_unexpanded(MacroExpander *expander)
{
    if (macros_are_idle(expander))
        return expander->host->take(expander);
    Replacement *top = expander->innermost;
    return top->next < top->tokens.count ? top->tokens.items[top->next++] : (CToken){0};
}

static bool parenthesis_follows(MacroExpander *expander)
{
    if (macros_are_idle(expander)) {
        CToken token = expander->host->peek(expander);
        return token_is(&token, "(");
    }
    const Replacement *top = expander->innermost;
    return top->next < top->tokens.count && token_is(&top->tokens.items[top->next], "(");
}

/* The macro that a token may expand to. */
static CMacro *macro_named(MacroExpander *expander, CToken *token)
{
    if (token->kind != C_NAME || token->is_painted || !expander->budget)
        return NULL;
    CMacro *macro = expander->host->find(expander, token->text);
    token->is_painted = macro && macro->is_active;
    return token->is_painted ? NULL : macro;
}

static void spend(MacroExpander *expander, size_t tokens)
{
    expander->budget -= tokens < expander->budget ? tokens : expander->budget;
}

/* NULL if the call is never closed. */
static MacroArgument *read_arguments(MacroExpander *expander, const CMacro *macro)
{
    MacroArgument *arguments =
        NEW_ARRAY(expander->scratch, MacroArgument, macro->parameters.count + 1);
    size_t index = 0;
    next_unexpanded(expander);
    for (size_t depth = 0;;) {
        CToken token = next_unexpanded(expander);
        if (token.kind == C_END)
            return NULL;
        if (token_is(&token, ")") && depth-- == 0)
            return arguments;
        spend(expander, 1);
        depth += token_is(&token, "(");
        macro_named(expander, &token);
        if (token_is(&token, ",") && !depth && index + 1 < macro->parameters.count)
            index++;
        else
            PUSH(expander->scratch, &arguments[index].written, token);
    }
}

static CTokens expanded_argument(MacroExpander *expander, MacroArgument *argument)
{
    if (argument->is_expanded)
        return argument->expanded;
    if (expander->depth == DEEPEST_ARGUMENT)
        return argument->written;
    argument->is_expanded = true;
    expander->depth++;
    Replacement alone = {.tokens = argument->written, .outer = expander->innermost};
    const Replacement *floor = expander->floor;
    expander->floor = expander->innermost = &alone;
    for (CToken token;;) {
        if (!macros_step(expander, &token))
            continue;
        if (token.kind == C_END)
            break;
        PUSH(expander->scratch, &argument->expanded, token);
    }
    expander->innermost = alone.outer;
    expander->floor = floor;
    expander->depth--;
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
    bool escapes = is_quoted && (token->kind == C_STRING || token->kind == C_CHARACTER);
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

static void paste(MacroExpander *expander, CToken *left, const CToken *right)
{
    Arena *arena = expander->arena;
    Joiner joiner = {.text = {.arena = arena}};
    join_token(&joiner, left, false);
    join_token(&joiner, right, false);
    left->text = buffer_text(&joiner.text);
    left->origins = joiner.origins.items;
    left->is_painted = false;
    spend(expander, left->text.length);
    CLexer lexer = c_lexer_of(arena, left->text.start);
    left->kind = c_lexer_next(&lexer).kind;
}

static MacroArgument *argument_named(const Call *call, const CToken *token)
{
    for (size_t i = 0; token->kind == C_NAME && i < call->macro->parameters.count; i++)
        if (text_equal(token->text, call->macro->parameters.items[i]))
            return &call->arguments[i];
    return NULL;
}

static MacroArgument *variable_arguments(const Call *call)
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
    Call inner = *call;
    inner.is_in_option = true;
    return substitute(&inner, (CTokens){.items = body.items + start, .count = *next - start - 1});
}

/* What the next operand of the body stands for. An argument beside # or ## is not expanded. */
static CTokens take_operand(const Call *call, CTokens body, size_t *next, bool as_written)
{
    CToken *token = &body.items[(*next)++];
    bool has_more = *next < body.count;
    if (call->macro->takes_arguments && has_more && token_is(token, "#") &&
        !token_is(token + 1, "#")) {
        CToken string =
            stringify(call->expander->arena, token, take_operand(call, body, next, true));
        spend(call->expander, string.text.length);
        return (CTokens){.items = arena_copy(call->expander->scratch, &string, 1, sizeof string),
                         .count = 1};
    }
    if (call->macro->is_variadic && !call->is_in_option && has_more &&
        token_is(token, "__VA_OPT__"))
        return take_option(call, body, next);
    MacroArgument *argument = argument_named(call, token);
    if (!argument)
        return (CTokens){.items = token, .count = 1};
    as_written |= has_more && token_is(&body.items[*next], "##");
    return as_written ? argument->written : expanded_argument(call->expander, argument);
}

static CTokens substitute(const Call *call, CTokens body)
{
    MacroExpander *expander = call->expander;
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
        spend(expander, operand.count + 1);
        if (!expander->budget)
            return (CTokens){0};
        if (follows_comma && !operand.count)
            result.count = left_start;
        if (!pastes || follows_comma)
            left_start = result.count;
        has_space |= !pastes && first->has_space;
        for (size_t i = 0; i < operand.count; i++, has_space = false) {
            if (i == 0 && left_start < result.count) {
                paste(expander, &result.items[result.count - 1], &operand.items[0]);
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

static void expand_built_in(MacroExpander *expander, CToken *token)
{
    const MacroHost *host = expander->host;
    const char *value = host->built_in ? host->built_in(expander, token) : NULL;
    if (!value)
        return;
    Joiner joiner = {.text = {.arena = expander->arena}};
    for (const char *c = value; *c; c++)
        join_byte(&joiner, *c, token->span.begin);
    token->kind = *value == '"' ? C_STRING : C_NUMBER;
    token->text = text_of(value);
    token->origins = joiner.origins.items;
}

bool macros_step(MacroExpander *expander, CToken *token)
{
    *token = next_unexpanded(expander);
    token->has_space |= expander->owes_space;
    expander->owes_space = false;
    CMacro *macro = macro_named(expander, token);
    if (!macro || (macro->takes_arguments && !parenthesis_follows(expander))) {
        expand_built_in(expander, token);
        return true;
    }
    Call call = {expander, macro,
                 .arguments = macro->takes_arguments ? read_arguments(expander, macro) : NULL};
    if (macro->takes_arguments && !call.arguments)
        return true;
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
