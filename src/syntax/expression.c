/* A precedence-climbing parser, which computes what it can as it goes. */
#include "syntax/arithmetic.h"

enum {
    NOT_AN_OPERATOR,
    PRECEDENCE_LOGICAL_OR,
    PRECEDENCE_LOGICAL_AND,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_SUM,
    PRECEDENCE_BITWISE,
    PRECEDENCE_PRODUCT,
};

typedef struct OperatorToken {
    char spelling[3];
    Operator operation;
    int precedence;
} OperatorToken;

/* Longer spellings come first. */
static const OperatorToken operator_tokens[] = {
    {"+", OPERATOR_ADD, PRECEDENCE_SUM},
    {"-", OPERATOR_SUBTRACT, PRECEDENCE_SUM},
    {"*", OPERATOR_MULTIPLY, PRECEDENCE_PRODUCT},
    {"/", OPERATOR_DIVIDE, PRECEDENCE_PRODUCT},
    {"%", OPERATOR_REMAINDER, PRECEDENCE_PRODUCT},
    {"!!", OPERATOR_XOR, PRECEDENCE_BITWISE},
    {"<<", OPERATOR_SHIFT_LEFT, PRECEDENCE_PRODUCT},
    {">>", OPERATOR_SHIFT_RIGHT, PRECEDENCE_PRODUCT},
    {"==", OPERATOR_EQUAL, PRECEDENCE_COMPARISON},
    {"!=", OPERATOR_NOT_EQUAL, PRECEDENCE_COMPARISON},
    {"<>", OPERATOR_NOT_EQUAL, PRECEDENCE_COMPARISON},
    {"<=", OPERATOR_LESS_OR_EQUAL, PRECEDENCE_COMPARISON},
    {">=", OPERATOR_GREATER_OR_EQUAL, PRECEDENCE_COMPARISON},
    {"<", OPERATOR_LESS, PRECEDENCE_COMPARISON},
    {">", OPERATOR_GREATER, PRECEDENCE_COMPARISON},
    {"&&", OPERATOR_LOGICAL_AND, PRECEDENCE_LOGICAL_AND},
    {"||", OPERATOR_LOGICAL_OR, PRECEDENCE_LOGICAL_OR},
    {"|", OPERATOR_OR, PRECEDENCE_BITWISE},
    {"!", OPERATOR_OR_NOT, PRECEDENCE_BITWISE},
    {"&", OPERATOR_AND, PRECEDENCE_BITWISE},
    {"^", OPERATOR_XOR, PRECEDENCE_BITWISE},
};

static Expression expression_of_term(Arena *arena, Term term)
{
    return (Expression){.term = arena_copy(arena, &term, 1, sizeof term)};
}

static Expression expression_of_name(Arena *arena, Symbol *symbol)
{
    if (!symbol->term) {
        Term *term = NEW(arena, Term);
        term->operation = OPERATOR_SYMBOL;
        term->symbol = symbol;
        symbol->term = term;
    }
    return (Expression){.term = symbol->term};
}

/* A formula with the values that its equates have now. One that is too large is left as it is, for
 * evaluation to refuse. */
static Expression apply_formula(Arena *arena, Expression formula, int *budget)
{
    const Term *term = formula.term;
    if (!term || --*budget < 0 || term->operation == OPERATOR_SPECIFIER)
        return formula;
    Expression applied = {.term = term};
    if (!term->symbol) {
        Expression left = apply_formula(arena, term->left, budget);
        Expression right = apply_formula(arena, term->right, budget);
        applied = expression_combine(arena, term->operation, left, right);
    } else if (term->symbol->is_formula) {
        applied = apply_formula(arena, term->symbol->value, budget);
    } else if (term->symbol->kind == SYMBOL_EQUATE) {
        applied = term->symbol->value;
    }
    applied.constant = compute(OPERATOR_ADD, applied.constant, formula.constant);
    return applied;
}

Expression expression_of_symbol(Arena *arena, Symbol *symbol)
{
    if (symbol->kind != SYMBOL_EQUATE)
        return expression_of_name(arena, symbol);
    int budget = EXPRESSION_SIZE_LIMIT;
    return symbol->is_formula ? apply_formula(arena, symbol->value, &budget) : symbol->value;
}

/* Whether the distance between two terms is known before layout. */
static bool fixed_distance(const Term *to, const Term *from, int64_t *distance)
{
    if (!to || !from || !to->symbol || !from->symbol)
        return false;
    Position a = to->symbol->position;
    Position b = from->symbol->position;
    *distance = (int64_t)(a.offset - b.offset);
    return to->symbol == from->symbol || (a.anchor && a.anchor == b.anchor);
}

Expression expression_combine(Arena *arena, Operator operation, Expression left, Expression right)
{
    int64_t distance;
    if (operation == OPERATOR_SUBTRACT && fixed_distance(left.term, right.term, &distance)) {
        left = (Expression){.constant = compute(OPERATOR_ADD, left.constant, distance)};
        right.term = NULL;
    }
    bool both_constant = !left.term && !right.term && !(is_division(operation) && !right.constant);
    bool is_offset = (operation == OPERATOR_ADD && (!left.term || !right.term)) ||
                     (operation == OPERATOR_SUBTRACT && !right.term);
    if (both_constant || is_offset)
        return (Expression){compute(operation, left.constant, right.constant),
                            left.term ? left.term : right.term};
    return expression_of_term(arena, (Term){.operation = operation, .left = left, .right = right});
}

static bool parse_binary(Scanner *scanner, int precedence, int depth, Expression *result);

/* `1f` and `1b`, but not `0b1`. */
static OUT_OF_LINE bool take_numeric_label(Scanner *scanner, Expression *result)
{
    const char *start = scanner->at;
    const char *end = start;
    while (character_is(*end, CHARACTER_DIGIT))
        end++;
    if ((*end != 'f' && *end != 'b') || character_is(end[1], CHARACTER_NAME))
        return false;
    scanner_advance_to(scanner, end + 1);
    Symbol *label = symbols_numeric(scanner->symbols, text_between(start, end), *end == 'f',
                                    scanner_span_from(scanner, start));
    *result = expression_of_symbol(scanner->symbols->arena, label);
    return true;
}

/* Reads the `@name` or `(name)` that may follow a symbol. */
static OUT_OF_LINE bool parse_specifier(Scanner *scanner, Expression *result)
{
    bool is_bracketed = *scanner->comment == '@';
    if (!scanner_take(scanner, is_bracketed ? '(' : '@'))
        return true;
    Term term = {OPERATOR_SPECIFIER, .specifier = scanner_take_name(scanner),
                 .is_bracketed = is_bracketed, .left = *result};
    if (!term.specifier.length)
        return scanner_expected(scanner, "a relocation's name");
    *result = expression_of_term(scanner->symbols->arena, term);
    return !is_bracketed || scanner_take(scanner, ')') || scanner_expected(scanner, "')'");
}

static OUT_OF_LINE bool parse_symbol(Scanner *scanner, Expression *result)
{
    Symbols *symbols = scanner->symbols;
    const char *start = scanner->at;
    Text name = scanner_take_name(scanner);
    if (!name.length) {
        Buffer quoted = {.arena = symbols->arena};
        if (*start != '"')
            return scanner_expected(scanner, "an expression");
        if (!scanner_take_string(scanner, &quoted))
            return false;
        name = buffer_text(&quoted);
    }
    Span span = scanner_span_from(scanner, start);
    bool is_here = text_is(name, ".");
    if (is_here && symbols->keeps_names)
        return diagnose_as(scanner->diagnostics, DIAGNOSTIC_UNSUPPORTED, span,
                           "'.' is not supported in '.eqv'; use '.set'");
    Symbol *symbol = is_here ? symbols_here(symbols, span) : symbols_named(symbols, name, span);
    *result = symbols->keeps_names ? expression_of_name(symbols->arena, symbol)
                                   : expression_of_symbol(symbols->arena, symbol);
    return parse_specifier(scanner, result);
}

static OUT_OF_LINE Expression apply_sign(Arena *arena, char sign, Expression operand)
{
    const Expression zero = {0};
    if (sign == '-')
        return expression_combine(arena, OPERATOR_SUBTRACT, zero, operand);
    if (sign == '~')
        return expression_combine(arena, OPERATOR_OR_NOT, zero, operand);
    if (sign == '!')
        return apply_sign(arena, '-', expression_combine(arena, OPERATOR_EQUAL, zero, operand));
    return operand;
}

static OUT_OF_LINE bool parse_factor(Scanner *scanner, int depth, Expression *result)
{
    char first = *scanner->at;
    if (character_is(first, CHARACTER_DIGIT) || first == '\'') {
        uint64_t number = 0;
        if (first != '\'' && take_numeric_label(scanner, result))
            return parse_specifier(scanner, result);
        bool taken = first == '\'' ? scanner_take_character(scanner, &number)
                                   : scanner_take_number(scanner, &number);
        *result = (Expression){.constant = (int64_t)number};
        return taken;
    }
    if (first != '(' && first != '-' && first != '+' && first != '~' && first != '!')
        return parse_symbol(scanner, result);
    if (depth >= EXPRESSION_DEPTH_LIMIT)
        return diagnose_as(scanner->diagnostics, DIAGNOSTIC_UNSUPPORTED,
                           scanner_span_of(scanner, (Text){scanner->at, 1}),
                           "this expression is nested more than %d deep", EXPRESSION_DEPTH_LIMIT);
    scanner_take(scanner, first);
    if (first == '(')
        return parse_binary(scanner, PRECEDENCE_LOGICAL_OR, depth + 1, result) &&
               scanner_expect(scanner, ')');
    if (!parse_factor(scanner, depth + 1, result))
        return false;
    *result = apply_sign(scanner->symbols->arena, first, *result);
    return true;
}

static OUT_OF_LINE const OperatorToken *peek_operator(const Scanner *scanner)
{
    const char *at = scanner->at;
    if (character_is(*at, CHARACTER_VALUE_END) || scanner_at_statement_end(scanner))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(operator_tokens); i++) {
        const char *spelling = operator_tokens[i].spelling;
        if (spelling[0] == at[0] && (!spelling[1] || spelling[1] == at[1]))
            return &operator_tokens[i];
    }
    return NULL;
}

/* These two are out of line, like the leaves above, so that the frames of a deep parse are small.
 */
static OUT_OF_LINE void take_operator(Scanner *scanner, const OperatorToken *token)
{
    scanner_advance_to(scanner, scanner->at + strlen(token->spelling));
}

static OUT_OF_LINE bool apply_operator(Scanner *scanner, const char *start, Operator operation,
                                       Expression *left, const Expression *right)
{
    if (is_division(operation) && !right->term && !right->constant)
        return diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                        "division by zero");
    if (is_shift(operation) && !right->term && (uint64_t)right->constant >= 64)
        diagnose_as(scanner->diagnostics, DIAGNOSTIC_DOUBTFUL, scanner_span_from(scanner, start),
                    BAD_SHIFT);
    *left = expression_combine(scanner->symbols->arena, operation, *left, *right);
    return true;
}

static OUT_OF_LINE bool parse_binary(Scanner *scanner, int precedence, int depth,
                                     Expression *result)
{
    const char *start = scanner->at;
    if (!parse_factor(scanner, depth, result))
        return false;
    for (;;) {
        const OperatorToken *token = peek_operator(scanner);
        if (!token || token->precedence < precedence)
            return true;
        take_operator(scanner, token);
        Expression right = {0};
        if (!parse_binary(scanner, token->precedence + 1, depth, &right))
            return false;
        if (!apply_operator(scanner, start, token->operation, result, &right))
            return false;
    }
}

bool expression_parse_fully(Scanner *scanner, Expression *result)
{
    return parse_binary(scanner, PRECEDENCE_LOGICAL_OR, 0, result);
}

bool expression_parse(Scanner *scanner, Expression *result)
{
    return expression_parse_inline(scanner, result);
}

bool expression_parse_summand(Scanner *scanner, Expression *result)
{
    return parse_binary(scanner, PRECEDENCE_BITWISE, 0, result);
}

bool expression_parse_factor(Scanner *scanner, Expression *result)
{
    return take_lone_number(scanner, result) || parse_factor(scanner, 0, result);
}

bool expression_parse_constant(Scanner *scanner, int64_t *result)
{
    const char *start = scanner->at;
    Expression expression = {0};
    Value value;
    if (!expression_parse(scanner, &expression))
        return false;
    *result = expression.constant;
    if (!expression.term)
        return true;
    bool is_known = expression_is_known(expression, &value);
    *result = value.number;
    if (is_known)
        return true;
    Span span = scanner_span_from(scanner, start);
    /* If this text is part of a larger one, that may define the symbol. */
    if (value.undefined)
        return diagnose_as(scanner->diagnostics, DIAGNOSTIC_UNSUPPORTED, span,
                           "a number is needed here, and '%.*s' is not defined yet",
                           TEXT_ARGUMENTS(value.undefined->name));
    return diagnose(scanner->diagnostics, span, "the value of this expression is not known here");
}
