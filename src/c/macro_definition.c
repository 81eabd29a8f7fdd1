/* Reads a #define, and marks what each token of the body is for. An operator that lacks an operand
 * is left as an ordinary token, so substitution has nothing to check. */
#include "c/macros.h"

static void add_parameter(CMacro *macro, Atom *name)
{
    macro->is_malformed |= name->parameter || name->role == ATOM_STRANGE;
    name->parameter = ++macro->parameter_count;
}

/* Numbers the parameters in their atoms, and returns the length of the list. */
static size_t read_parameters(CMacro *macro, AtomRange list, Atom *rest)
{
    const AtomToken *start = list.next++;
    bool has_more = !range_starts_with(list, ATOM_CLOSE);
    while (has_more && macro->parameter_count + 1 < USE_STRINGIFY) {
        bool is_named = list.next != list.end && list.next->atom->kind == C_NAME;
        Atom *name = is_named ? list.next++->atom : rest;
        macro->is_variadic = range_starts_with(list, ATOM_ELLIPSIS);
        list.next += macro->is_variadic;
        macro->is_malformed |= name == rest && (is_named || !macro->is_variadic);
        add_parameter(macro, name);
        has_more = !macro->is_variadic && range_starts_with(list, ATOM_COMMA);
        list.next += has_more;
    }
    bool is_closed = range_starts_with(list, ATOM_CLOSE);
    macro->is_malformed |= !is_closed;
    return (size_t)(list.next - start) + is_closed;
}

/* The parenthesis that closes `__VA_OPT__(`, or NULL. */
static AtomToken *option_end(AtomToken *keyword, const AtomToken *end)
{
    size_t depth = 0;
    for (AtomToken *token = keyword + 1; token != end; token++) {
        AtomRole role = token->atom->role;
        if (role == ATOM_VA_OPT || (!depth && role != ATOM_OPEN))
            return NULL;
        depth += (size_t)(role == ATOM_OPEN) - (role == ATOM_CLOSE);
        if (!depth)
            return token;
    }
    return NULL;
}

static void mark_body(CMacro *macro, AtomToken *first, const AtomToken *end)
{
    for (AtomToken *token = first; token != end; token++) {
        AtomRole role = token->atom->role;
        token->use = token->atom->parameter;
        if (role == ATOM_PASTE) {
            bool has_operands = token != first && token + 1 != end && token[-1].use != USE_PASTE;
            token->use = has_operands ? USE_PASTE : USE_AS_IT_IS;
            macro->pastes |= has_operands;
            macro->is_malformed |= !has_operands;
        } else if (role == ATOM_VA_OPT && !token->use) {
            AtomToken *last = macro->is_variadic ? option_end(token, end) : NULL;
            macro->is_malformed |= !last;
            if (last) {
                token->use = USE_OPTION;
                mark_body(macro, token + 2, last);
                token = last;
            }
        }
    }
    for (AtomToken *token = first; macro->takes_arguments && token != end; token++) {
        if (token->atom->role != ATOM_HASH)
            continue;
        bool has_operand = token + 1 != end && token[1].use && token[1].use != USE_PASTE &&
                           token[1].use != USE_STRINGIFY;
        token->use = has_operand ? USE_STRINGIFY : USE_AS_IT_IS;
        macro->is_malformed |= !has_operand;
    }
}

CMacro macro_read(Lexicon *lexicon, AtomToken *line, size_t length)
{
    if (!length)
        return (CMacro){0};
    CMacro macro = {.body = {line, line + length}};
    macro.takes_arguments = line->atom->role == ATOM_OPEN && !(line->flags & TOKEN_SPACED);
    Atom *rest = macro.takes_arguments ? atom_of_text(lexicon, text_of("__VA_ARGS__")) : NULL;
    size_t start = rest ? read_parameters(&macro, macro.body, rest) : 0;
    macro.body.next += start;
    mark_body(&macro, line + start, macro.body.end);
    if (start < length)
        line[start].flags &= (uint16_t)~TOKEN_SPACED;
    for (size_t i = 0; i < start; i++)
        line[i].atom->parameter = rest->parameter = 0;
    return macro;
}
