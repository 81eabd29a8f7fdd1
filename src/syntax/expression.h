/* Assembler expressions, with the operators and precedence of GNU as. What can be computed while
 * reading is; the rest becomes a tree that layout evaluates. */
#ifndef INLAY_SYNTAX_EXPRESSION_H
#define INLAY_SYNTAX_EXPRESSION_H

#include "syntax/scanner.h"

typedef enum Operator {
    OPERATOR_SYMBOL,
    OPERATOR_SPECIFIER, /* `left@name`: which relocation to use */
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_OR,
    OPERATOR_OR_NOT,
    OPERATOR_AND,
    OPERATOR_XOR,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_LESS,
    OPERATOR_LESS_OR_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_GREATER_OR_EQUAL,
    OPERATOR_LOGICAL_AND,
    OPERATOR_LOGICAL_OR,
} Operator;

typedef struct Term {
    Operator operation;
    bool is_bracketed; /* the specifier is spelled `left(name)`, where `@` starts a comment */
    Symbol *symbol;
    Text specifier;
    Expression left;
    Expression right;
} Term;

enum {
    EXPRESSION_DEPTH_LIMIT = 256, /* nested brackets and signs */
    EXPRESSION_SIZE_LIMIT = 2048, /* terms visited in one evaluation */
};

/* Most expressions are one short number, which needs no parser. */
static ALWAYS_INLINE bool take_lone_number(Scanner *scanner, Expression *result)
{
    int64_t number;
    const char *end = short_integer_at(scanner->at, &number);
    if (!end || !character_is(*end, CHARACTER_STATEMENT_END | CHARACTER_VALUE_END))
        return false;
    *result = (Expression){.constant = number};
    scanner->at = scanner->token_end = end;
    return true;
}

bool expression_parse_fully(Scanner *scanner, Expression *result);
bool expression_parse(Scanner *scanner, Expression *result);

/* The same, for the few places that most lines pass through. */
static ALWAYS_INLINE bool expression_parse_inline(Scanner *scanner, Expression *result)
{
    return take_lone_number(scanner, result) || expression_parse_fully(scanner, result);
}

/* For syntaxes that mix registers into sums: what binds tighter than `+`, and than `*`. */
bool expression_parse_summand(Scanner *scanner, Expression *result);
bool expression_parse_factor(Scanner *scanner, Expression *result);

/* An expression whose value must be known by now. */
bool expression_parse_constant(Scanner *scanner, int64_t *result);

Expression expression_of_symbol(Arena *arena, Symbol *symbol);
Expression expression_combine(Arena *arena, Operator operation, Expression left, Expression right);

/* Prints text that expression_parse reads back. `use` is where the expression stands, which gives a
 * numeric label its direction. */
void expression_print(Expression expression, Span use, Buffer *text);

/* `plus` comes before a number that is not negative. */
void number_print(int64_t value, const char *plus, Buffer *text);

/* `plus` - `minus` + `number`, where either symbol may be absent. */
typedef struct Value {
    int64_t number;
    const Symbol *plus;
    const Symbol *minus;
    Text specifier;
    const Symbol *undefined; /* the first such symbol that was met, even by a failed evaluation */
    bool is_too_large;       /* the evaluation failed at EXPRESSION_SIZE_LIMIT */
} Value;

/* Evaluates with the labels where they now are: two in one section cancel. Returns NULL, or why
 * there is no such value. */
const char *expression_evaluate(Expression expression, Value *result);

/* The same before layout, when two labels cancel only if they share an anchor. False unless the
 * result is a plain number. */
bool expression_is_known(Expression expression, Value *result);

#endif
