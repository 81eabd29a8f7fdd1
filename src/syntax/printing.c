/* Turns an expression back into text. */
#include "syntax/expression.h"

void number_print(int64_t value, const char *plus, Buffer *text)
{
    unsigned long long size = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    buffer_format(text, size < 10 ? "%s%llu" : "%s0x%llx", value < 0 ? "-" : plus, size);
}

static void put_symbol(Buffer *text, const Symbol *symbol, Span use)
{
    Text name = symbol->name;
    if (symbol->is_numeric)
        buffer_format(text, "%.*s%c", TEXT_ARGUMENTS(name),
                      symbol->kind == SYMBOL_LABEL && symbol->span.begin < use.begin ? 'b' : 'f');
    else
        buffer_format(text, name_at(name.start).length == name.length ? "%.*s" : "\"%.*s\"",
                      TEXT_ARGUMENTS(name));
}

/* `budget` bounds the output for terms that share their parts. */
static void put_expression(Buffer *text, Expression expression, Span use, int *budget)
{
    static const char *const operators[] = {[OPERATOR_MULTIPLY] = "*",
                                            "/",
                                            "%",
                                            "<<",
                                            ">>",
                                            "|",
                                            "!",
                                            "&",
                                            "^",
                                            "+",
                                            "-",
                                            "==",
                                            "!=",
                                            "<",
                                            "<=",
                                            ">",
                                            ">=",
                                            "&&",
                                            "||"};
    const Term *term = expression.term;
    if (term && --*budget < 0) {
        buffer_add(text, text_of("..."));
    } else if (term && term->operation == OPERATOR_SYMBOL) {
        put_symbol(text, term->symbol, use);
    } else if (term && term->operation == OPERATOR_SPECIFIER) {
        put_expression(text, term->left, use, budget);
        buffer_format(text, term->is_bracketed ? "(%.*s)" : "@%.*s",
                      TEXT_ARGUMENTS(term->specifier));
    } else if (term) {
        buffer_add(text, text_of("(("));
        put_expression(text, term->left, use, budget);
        buffer_format(text, ")%s(", operators[term->operation]);
        put_expression(text, term->right, use, budget);
        buffer_add(text, text_of("))"));
    }
    if (!term || expression.constant)
        number_print(expression.constant, term ? "+" : "", text);
}

void expression_print(Expression expression, Span use, Buffer *text)
{
    int budget = EXPRESSION_SIZE_LIMIT;
    put_expression(text, expression, use, &budget);
}
