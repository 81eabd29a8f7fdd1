/* The condition of an #if: a constant in which every value has 64 bits, and every name that is left
 * after expansion is zero. */
#include "c/constants.h"
#include "c/macros.h"

enum {
    TOKEN_COST = sizeof(CToken) / sizeof(AtomToken)
};

typedef struct Condition {
    CEnvironment environment;
    MacroExpander *expander;
} Condition;

/* After `defined`. */
static bool is_defined(MacroExpander *expander)
{
    AtomToken name = macros_take(expander);
    if (name.atom->role == ATOM_OPEN) {
        name = macros_take(expander);
        expander->is_unsure |= macros_take(expander).atom->role != ATOM_CLOSE;
    }
    expander->is_unsure |= !is_name(name.atom);
    return macros_find(expander, &name) != NULL;
}

static CTokens expand_condition(MacroExpander *expander, AtomRange line)
{
    expander->condition.count = 0;
    macros_isolate(expander, line);
    for (AtomToken token; (token = macros_next(expander)).atom->role != ATOM_END;) {
        CToken plain = {token.atom->text, .kind = token.atom->kind};
        if (token_is(&plain, "defined"))
            plain = (CToken){{is_defined(expander) ? "1" : "0", 1}, .kind = C_NUMBER};
        expander->is_unsure |= token.flags & TOKEN_VAGUE || token.atom->role == ATOM_STRANGE;
        if (macros_spend(expander, TOKEN_COST))
            PUSH(expander->arena, &expander->condition, plain);
    }
    macros_end_isolation(expander);
    return expander->condition;
}

/* Headers ask in this way whether `char` and `wchar_t` are signed. */
static CInteger parse_character(CParser *parser, MacroExpander *expander)
{
    CToken token = *c_take(parser);
    bool is_wide = text_strip_prefix(&token.text, "L");
    uint8_t byte = c_read_character(parser, &token);
    bool is_unsigned = macros_have(expander, is_wide ? "__WCHAR_UNSIGNED__" : "__CHAR_UNSIGNED__");
    /* A wide escape may have more than a byte. */
    expander->is_unsure |= is_wide && token.text.length > strlen("'\\0'");
    return c_integer(c_integer(byte, 1, is_unsigned || is_wide).bits, sizeof(int64_t), is_unsigned);
}

/* A call is of something like __has_feature that the host does not know. */
static CInteger parse_name(CParser *parser, MacroExpander *expander)
{
    bool is_true = token_is(c_take(parser), "true");
    bool is_call = c_is_at(parser, "(");
    if (is_call)
        c_skip(parser);
    expander->is_unsure |= is_call || (is_true && !macros_have(expander, "__cplusplus"));
    return c_int(parser, is_true);
}

static bool parse_operand(CParser *parser, CInteger *value)
{
    MacroExpander *expander = ((Condition *)parser->environment)->expander;
    CTokenKind kind = c_peek(parser, 0)->kind;
    if (kind != C_NAME && kind != C_CHARACTER)
        return false;
    *value = kind == C_NAME ? parse_name(parser, expander) : parse_character(parser, expander);
    return true;
}

bool condition_holds(MacroExpander *expander, AtomRange condition)
{
    Condition context = {{sizeof(int64_t), sizeof(int64_t), parse_operand}, expander};
    CParser parser = {expander->arena, &context.environment,
                      .tokens = expand_condition(expander, condition)};
    bool holds = c_parse_constant(&parser).bits != 0;
    expander->is_unsure |= parser.complaint || parser.at < parser.tokens.count;
    return holds && !parser.complaint;
}
