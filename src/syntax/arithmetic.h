/* What the operators do to numbers, for both the parser and the evaluator. */
#ifndef INLAY_SYNTAX_ARITHMETIC_H
#define INLAY_SYNTAX_ARITHMETIC_H

#include "syntax/expression.h"

static inline bool is_division(Operator operation)
{
    return operation == OPERATOR_DIVIDE || operation == OPERATOR_REMAINDER;
}

static inline bool is_shift(Operator operation)
{
    return operation == OPERATOR_SHIFT_LEFT || operation == OPERATOR_SHIFT_RIGHT;
}

#define BAD_SHIFT "a shift count must be from 0 to 63"

/* Arithmetic wraps, a true comparison is -1, and a divisor is not zero. */
static inline int64_t compute(Operator operation, int64_t left, int64_t right)
{
    uint64_t a = (uint64_t)left;
    uint64_t b = (uint64_t)right;
    switch (operation) {
    case OPERATOR_MULTIPLY:
        return (int64_t)(a * b);
    case OPERATOR_DIVIDE:
        return right == -1 ? (int64_t)(0 - a) : left / right;
    case OPERATOR_REMAINDER:
        return right == -1 ? 0 : left % right;
    case OPERATOR_SHIFT_LEFT:
        return b < 64 ? (int64_t)(a << b) : 0;
    case OPERATOR_SHIFT_RIGHT:
        return b < 64 ? (int64_t)(a >> b) : 0;
    case OPERATOR_OR:
        return left | right;
    case OPERATOR_OR_NOT:
        return left | ~right;
    case OPERATOR_AND:
        return left & right;
    case OPERATOR_XOR:
        return left ^ right;
    case OPERATOR_ADD:
        return (int64_t)(a + b);
    case OPERATOR_SUBTRACT:
        return (int64_t)(a - b);
    case OPERATOR_EQUAL:
        return -(left == right);
    case OPERATOR_NOT_EQUAL:
        return -(left != right);
    case OPERATOR_LESS:
        return -(left < right);
    case OPERATOR_LESS_OR_EQUAL:
        return -(left <= right);
    case OPERATOR_GREATER:
        return -(left > right);
    case OPERATOR_GREATER_OR_EQUAL:
        return -(left >= right);
    case OPERATOR_LOGICAL_AND:
        return left && right;
    case OPERATOR_LOGICAL_OR:
        return left || right;
    default:
        return 0;
    }
}

#endif
