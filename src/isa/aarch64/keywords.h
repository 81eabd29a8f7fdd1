/* The words that stand for numbers in operands: system registers, kinds of barrier and so on. The
 * table lists them in groups, and a group has a class and traits. */
#ifndef INLAY_ISA_AARCH64_KEYWORDS_H
#define INLAY_ISA_AARCH64_KEYWORDS_H

#include "isa/aarch64/forms.h"

#define KEYWORD_CLASSES (~low_bits(CLASS(CONDITION)))

typedef enum KeywordTrait {
    READ_ONLY = 1 << 0,
    WRITE_ONLY = 1 << 1,
    STABLE = 1 << 2,     /* it does not change by itself */
    CONSUMED = 1 << 3,   /* reading it has a side effect */
    FLAGS = 1 << 4,      /* is the condition flags */
    RANDOM = 1 << 5,     /* reading it sets them */
    FLOAT = 1 << 6,      /* is part of the floating-point environment */
    INTERRUPTS = 1 << 7, /* holds their masks */
    TAKES_REGISTER = 1 << 8,
    ZEROES = 1 << 9, /* a block of memory */
} KeywordTrait;

/* The number of a system register. */
#define REGISTER(op0, op1, crn, crm, op2) \
    ((op0) << 14 | (op1) << 11 | (crn) << 7 | (crm) << 3 | (op2))

/* Makes the operand the keyword that a token names, if that is of one of the classes. Its traits
 * are a question for aarch64_keyword_numbered, but its variant has those of direction. */
bool aarch64_find_keyword(uint64_t classes, Text token, Operand *operand);

typedef struct NamedNumber {
    const char *name; /* NULL if it has none */
    unsigned traits;
} NamedNumber;

/* Names with a trait that is `unwanted` are passed over. */
NamedNumber aarch64_keyword_numbered(unsigned class, int64_t number, unsigned unwanted);

/* A system register with no name to use is printed as `s3_0_c15_c2_0`. */
void aarch64_print_keyword(const Operand *operand, unsigned unwanted, Buffer *text);

/* The trait that a system register should not have in `mrs`, or in `msr`. */
static inline unsigned wrong_direction(const Instruction *instruction)
{
    return instruction->mnemonic == AARCH64_MNEMONIC_MRS ? WRITE_ONLY : READ_ONLY;
}

#endif
