/* The flags and condition codes that Arm and AArch64 share. */
#ifndef INLAY_ISA_CONDITIONS_H
#define INLAY_ISA_CONDITIONS_H

#include "isa/compilers.h"

/* The first lanes of the flags register: a table declares `flags n z c v`. */
typedef enum ArithmeticFlag {
    FLAG_NEGATIVE,
    FLAG_ZERO,
    FLAG_CARRY,
    FLAG_OVERFLOW,
    ARITHMETIC_FLAG_COUNT,
} ArithmeticFlag;

/* As they are encoded. Opposites differ in the lowest bit, but the last two are both always true.
 */
typedef enum Condition {
    CONDITION_EQ,
    CONDITION_NE,
    CONDITION_CS,
    CONDITION_CC,
    CONDITION_MI,
    CONDITION_PL,
    CONDITION_VS,
    CONDITION_VC,
    CONDITION_HI,
    CONDITION_LS,
    CONDITION_GE,
    CONDITION_LT,
    CONDITION_GT,
    CONDITION_LE,
    CONDITION_AL,
    CONDITION_NV,
    CONDITION_COUNT,
} Condition;

const char *condition_name(Condition condition);

/* In any letter case, `hs` and `lo` included. */
bool find_condition(Text name, Condition *condition);

/* The flags that it tests. */
Lanes condition_flags(Condition condition);

/* For Effects.condition. */
static inline uint8_t condition_test(Condition condition)
{
    return condition < CONDITION_AL ? (uint8_t)(CONDITION_COUNT + condition) : 0;
}

/* Takes a flag output's constraint, such as `@cceq`, off `letters`. `file` is that of the flags. */
bool take_flag_output(Text *letters, uint8_t file, Choice *choice);

#endif
