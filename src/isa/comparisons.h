/* Which instructions compare two numbers, and which act on the outcome. Effects say only what such
 * an instruction reads; this is for the few analyses that must know which way it goes. */
#ifndef INLAY_ISA_COMPARISONS_H
#define INLAY_ISA_COMPARISONS_H

#include "isa/conditions.h"

typedef enum ComparisonKind {
    COMPARISON_NONE,
    COMPARISON_SETS_FLAGS, /* by its first operand less its second */
    /* These branch, or move a value, if a condition holds: */
    COMPARISON_OF_FLAGS,
    COMPARISON_OF_OPERANDS, /* the first two, or the first and zero if a label comes next */
    COMPARISON_OF_COUNT,    /* the register that it counts down, and one */
} ComparisonKind;

/* A row of Isa.comparisons, which ends with one that has no mnemonic. */
typedef struct ComparisonRow {
    const char *mnemonic;
    ComparisonKind kind;
    Condition condition; /* CONDITION_AL if the instruction itself is conditional, and so says */
} ComparisonRow;

/* Conditions have Arm's names and meanings on every machine: CONDITION_CC is "below". */
typedef struct Comparison {
    ComparisonKind kind;
    Condition condition;
    Slice a; /* of no kind if it is neither a plain register nor a known constant */
    Slice b;
} Comparison;

Comparison find_comparison(const Isa *isa, const Instruction *instruction, const Effects *effects);

#endif
