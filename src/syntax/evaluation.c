/* Evaluates the trees that the parser leaves, with the labels where they now are. */
#include "syntax/arithmetic.h"

typedef struct Evaluation {
    bool is_laid_out;
    int budget;
    const Symbol *undefined;
} Evaluation;

static void cancel(const Evaluation *evaluation, const Symbol **plus, const Symbol **minus,
                   int64_t *number)
{
    const Symbol *a = *plus;
    const Symbol *b = *minus;
    if (!a || !b)
        return;
    if (a != b) {
        if (a->kind != SYMBOL_LABEL || b->kind != SYMBOL_LABEL)
            return;
        const Anchor *to = a->position.anchor;
        const Anchor *from = b->position.anchor;
        if (evaluation->is_laid_out ? to->section != from->section : to != from)
            return;
        *number = compute(OPERATOR_ADD, *number, (int64_t)(label_offset(a) - label_offset(b)));
    }
    *plus = *minus = NULL;
}

static const char *add_values(const Evaluation *evaluation, Value *left, Value right)
{
    left->number = compute(OPERATOR_ADD, left->number, right.number);
    cancel(evaluation, &left->plus, &right.minus, &left->number);
    cancel(evaluation, &right.plus, &left->minus, &left->number);
    if ((left->plus && right.plus) || (left->minus && right.minus))
        return "two addresses cannot be added";
    left->plus = left->plus ? left->plus : right.plus;
    left->minus = left->minus ? left->minus : right.minus;
    left->specifier = left->specifier.length ? left->specifier : right.specifier;
    return NULL;
}

/* Kept out of line, so that the frames of a deep evaluation are small. */
static OUT_OF_LINE const char *combine_values(const Evaluation *evaluation, Operator operation,
                                              Value *left, const Value *operand)
{
    Value right = *operand;
    Value negated = {compute(OPERATOR_SUBTRACT, 0, right.number), .plus = right.minus,
                     .minus = right.plus, .specifier = right.specifier};
    if (operation == OPERATOR_ADD || operation == OPERATOR_SUBTRACT)
        return add_values(evaluation, left, operation == OPERATOR_ADD ? right : negated);
    if (operation >= OPERATOR_EQUAL && operation <= OPERATOR_GREATER_OR_EQUAL)
        cancel(evaluation, &left->plus, &right.plus, &left->number);
    if (left->plus || left->minus || right.plus || right.minus)
        return "an address can only be added to or subtracted from";
    if (is_division(operation) && !right.number)
        return "division by zero";
    if (is_shift(operation) && (uint64_t)right.number >= 64)
        return BAD_SHIFT;
    left->number = compute(operation, left->number, right.number);
    return NULL;
}

static OUT_OF_LINE const char *evaluate(Evaluation *evaluation, Expression expression,
                                        Value *result)
{
    const Term *term = expression.term;
    const Symbol *symbol = term ? term->symbol : NULL;
    const char *failure = NULL;
    *result = (Value){0};
    if (term && --evaluation->budget < 0)
        return "this expression is too large, or is defined in terms of itself";
    if (symbol && symbol->kind == SYMBOL_EQUATE) {
        failure = evaluate(evaluation, symbol->first_value ? *symbol->first_value : symbol->value,
                           result);
    } else if (symbol) {
        result->plus = symbol;
        if (symbol->kind == SYMBOL_UNDEFINED && !evaluation->undefined)
            evaluation->undefined = symbol;
    } else if (term && term->operation == OPERATOR_SPECIFIER) {
        failure = evaluate(evaluation, term->left, result);
        result->specifier = term->specifier;
    } else if (term) {
        Value right;
        failure = evaluate(evaluation, term->left, result);
        failure = failure ? failure : evaluate(evaluation, term->right, &right);
        failure = failure ? failure : combine_values(evaluation, term->operation, result, &right);
    }
    result->number = compute(OPERATOR_ADD, result->number, expression.constant);
    return failure;
}

static const char *evaluate_whole(Expression expression, bool is_laid_out, Value *result)
{
    Evaluation evaluation = {is_laid_out, EXPRESSION_SIZE_LIMIT, NULL};
    const char *failure = evaluate(&evaluation, expression, result);
    result->undefined = evaluation.undefined;
    result->is_too_large = evaluation.budget < 0;
    return failure;
}

const char *expression_evaluate(Expression expression, Value *result)
{
    const Symbol *symbol = expression.term ? expression.term->symbol : NULL;
    if (symbol && symbol->kind == SYMBOL_LABEL) {
        *result = (Value){expression.constant, .plus = symbol};
        return NULL;
    }
    return evaluate_whole(expression, true, result);
}

bool expression_is_known(Expression expression, Value *result)
{
    return !evaluate_whole(expression, false, result) && !result->plus && !result->minus &&
           !result->specifier.length;
}
