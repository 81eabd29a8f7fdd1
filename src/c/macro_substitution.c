/* Makes the replacement for a macro's call: its body, with the arguments put in and # and ##
 * applied. Blanks are kept as Clang keeps them, since # can show them. */
#include "c/macro_call.h"

static void add_piece(MacroExpander *expander, Text bytes, const AtomToken *from, size_t offset)
{
    expander->spelling.arena = expander->arena;
    buffer_add(&expander->spelling, bytes);
    PUSH(expander->arena, &expander->pieces, (MadePiece){from, offset, bytes.length});
}

static void add_quoted(MacroExpander *expander, const AtomToken *token)
{
    Text text = token->atom->text;
    bool is_literal = token->atom->kind == C_STRING || token->atom->kind == C_CHARACTER;
    size_t done = 0;
    for (size_t i = 0; is_literal && i < text.length; i++) {
        if (text.start[i] != '"' && text.start[i] != '\\')
            continue;
        add_piece(expander, (Text){text.start + done, i - done}, token, done);
        add_piece(expander, text_of("\\"), token, i);
        done = i;
    }
    add_piece(expander, text_after(text, done), token, done);
}

/* The token that the pieces spell. It has the flags of all of them. */
static AtomToken join_pieces(MacroExpander *expander, AtomToken made)
{
    Text spelling = {expander->spelling.bytes.items, expander->spelling.bytes.count};
    EACH (const MadePiece, piece, expander->pieces)
        made.flags |= piece->from->flags & (uint16_t)~TOKEN_SPACED;
    made.flags &= (uint16_t)~TOKEN_PAINTED;
    made.atom = atom_of_text(expander->lexicon, spelling);
    made.origin = expander->host->origin_of(expander, &made, &expander->pieces);
    expander->spelling.bytes.count = expander->pieces.count = 0;
    return made;
}

static AtomToken stringify(MacroExpander *expander, const AtomToken *hash, AtomRange tokens)
{
    add_piece(expander, text_of("\""), hash, 0);
    for (const AtomToken *token = tokens.next;
         token != tokens.end && macros_spend(expander, token->atom->text.length); token++) {
        if (token != tokens.next && token->flags & TOKEN_SPACED)
            add_piece(expander, text_of(" "), token - 1, token[-1].atom->text.length);
        add_quoted(expander, token);
    }
    add_piece(expander, text_of("\""), hash, 0);
    return join_pieces(expander, tokens.next == tokens.end ? *hash : *tokens.next);
}

/* Joins the token at `right` to the one before it. */
static void paste(MacroExpander *expander, AtomTokens *result, size_t right)
{
    AtomToken *pair = &result->items[right - 1];
    if (!macros_spend(expander, pair[0].atom->text.length + pair[1].atom->text.length))
        return;
    add_piece(expander, pair[0].atom->text, &pair[0], 0);
    add_piece(expander, pair[1].atom->text, &pair[1], 0);
    AtomToken made = join_pieces(expander, pair[0]);
    expander->is_unsure |= made.atom->role == ATOM_STRANGE || made.flags & TOKEN_VAGUE;
    pair[0] = made;
    memmove(pair + 1, pair + 2, (--result->count - right) * sizeof *pair);
}

static AtomRange as_written(const MacroCall *call, size_t parameter)
{
    const MacroArgument *argument = &call->arguments.items[parameter - 1];
    return range_of(&call->written, argument->begin, argument->end);
}

static AtomRange as_expanded(MacroCall *call, size_t parameter)
{
    MacroArgument *argument = &call->arguments.items[parameter - 1];
    if (!argument->has_macro)
        return as_written(call, parameter);
    if (!argument->is_expanded) {
        argument->is_expanded = true;
        argument->expansion_begin = call->expanded.count;
        macros_isolate(call->expander, as_written(call, parameter));
        macros_drain(call->expander, call->expander->arena, &call->expanded);
        macros_end_isolation(call->expander);
        argument->expansion_end = call->expanded.count;
    }
    return range_of(&call->expanded, argument->expansion_begin, argument->expansion_end);
}

static void add_tokens(MacroExpander *expander, AtomTokens *result, AtomRange tokens)
{
    AtomTokens more = {(AtomToken *)tokens.next, .count = range_length(tokens)};
    if (more.items && macros_spend(expander, more.count))
        APPEND(expander->arena, result, more);
}

static bool is_at_paste(const AtomRange *body)
{
    return body->next != body->end && body->next->use == USE_PASTE;
}

static void substitute(MacroCall *call, AtomRange body, AtomTokens *result);

/* From the parenthesis after __VA_OPT__. */
static void add_option(MacroCall *call, AtomRange *body, AtomTokens *result)
{
    bool is_taken = range_length(as_expanded(call, call->macro->parameter_count));
    const AtomToken *start = body->next + 1;
    size_t depth = 0;
    do {
        const AtomToken *token = body->next++;
        depth += (size_t)(token->atom->role == ATOM_OPEN) - (token->atom->role == ATOM_CLOSE);
        call->owed_space |= is_taken ? 0 : token->flags & TOKEN_SPACED;
    } while (depth);
    if (is_taken)
        substitute(call, (AtomRange){start, body->next - 1}, result);
    call->owed_space |= body->next[-1].flags & TOKEN_SPACED;
}

/* Adds the next operand of the body. An argument beside # or ## is not expanded. */
static void add_operand(MacroCall *call, AtomRange *body, bool is_beside, AtomTokens *result)
{
    MacroExpander *expander = call->expander;
    const AtomToken *token = body->next++;
    size_t start = result->count;
    if (token->use == USE_AS_IT_IS) {
        PUSH(expander->arena, result, *token);
    } else if (token->use == USE_STRINGIFY) {
        add_operand(call, body, true, result);
        AtomToken string = stringify(expander, token, range_of(result, start, result->count));
        result->count = start;
        PUSH(expander->arena, result, string);
    } else if (token->use == USE_OPTION) {
        add_option(call, body, result);
        /* An empty argument at its edge should keep a paste from reaching further. */
        expander->is_unsure |= is_beside || is_at_paste(body);
    } else {
        add_tokens(expander, result,
                   is_beside || is_at_paste(body) ? as_written(call, token->use)
                                                  : as_expanded(call, token->use));
    }
}

/* From after a ##, whose left operand starts at `left` in the result. In GNU C, `, ## __VA_ARGS__`
 * pastes nothing, and drops the comma if the call omits them. False if it has done that. */
static bool add_pasted(MacroCall *call, AtomRange *body, size_t left, AtomTokens *result)
{
    MacroExpander *expander = call->expander;
    size_t rest = call->macro->is_variadic ? call->macro->parameter_count : SIZE_MAX;
    size_t right = result->count;
    bool follows_comma =
        body->next->use == rest && right && result->items[right - 1].atom->role == ATOM_COMMA;
    add_operand(call, body, true, result);
    if (!follows_comma || left == right) {
        /* Clang, unlike GCC, looks past an empty operand for the comma. */
        expander->is_unsure |= follows_comma && call->omits_rest;
        if (left < right && right < result->count)
            paste(expander, result, right);
        return true;
    }
    bool keeps_comma = !call->omits_rest || (expander->is_strict_c && rest == 1);
    result->count -= !keeps_comma;
    return keeps_comma;
}

static void substitute(MacroCall *call, AtomRange body, AtomTokens *result)
{
    while (body.next != body.end) {
        size_t start = result->count;
        uint16_t space = call->owed_space | (body.next->flags & TOKEN_SPACED);
        uint16_t kept = body.next->use == USE_OPTION ? UINT16_MAX : (uint16_t)~TOKEN_SPACED;
        call->owed_space = 0;
        add_operand(call, &body, false, result);
        while (is_at_paste(&body)) {
            body.next++;
            if (!add_pasted(call, &body, start, result))
                space = 0;
        }
        if (result->count > start)
            result->items[start].flags = (result->items[start].flags & kept) | space;
        else
            call->owed_space |= space;
    }
}

void macro_substitute(MacroCall *call, TokenRun *run)
{
    macros_spend(call->expander, range_length(call->macro->body));
    call->owed_space = 0;
    substitute(call, call->macro->body, &run->made);
    run->end_space = call->owed_space;
    if (run->made.count)
        run->made.items->flags &= (uint16_t)~TOKEN_SPACED;
}
