/* The parts of the parser that read registers. */
#ifndef INLAY_ISA_AARCH64_PARSE_H
#define INLAY_ISA_AARCH64_PARSE_H

#include "isa/aarch64/forms.h"

typedef enum RegisterResult {
    REGISTER_ABSENT,
    REGISTER_TAKEN,
    REGISTER_FAILED,
} RegisterResult;

/* `name` is the token at the scanner: `x0`, `v1.8b`, or `v2.s` with its index after it. */
RegisterResult aarch64_take_register(Scanner *scanner, Text name, Operand *operand);

/* A register with no suffix. False, with nothing taken or reported, if there is none. */
bool aarch64_take_plain_register(Scanner *scanner, Register *reg);

/* The opening brace has been taken. */
bool aarch64_take_list(Scanner *scanner, Operand *operand);

/* SVE and SME are known only well enough to say that they are not supported. */
bool aarch64_is_scalable_register(Text name);
bool aarch64_is_scalable_instruction(const Scanner *scanner, Text name);
bool aarch64_refuse_scalable(Scanner *scanner, Text name);

/* Takes a name that stands for a number in a template, and marks the operand. */
static inline bool take_hole(Scanner *scanner, Operand *operand)
{
    Scanner ahead = *scanner;
    if (!scanner->has_holes || !scanner_take_name(&ahead).length ||
        (*ahead.at != ']' && !scanner_at_statement_end(&ahead)))
        return false;
    *scanner = ahead;
    operand->is_hole = true;
    return true;
}

/* A number that is too large for a byte stays too large for any field. */
static inline uint8_t saturated_byte(int64_t number)
{
    return (uint64_t)number < UINT8_MAX ? (uint8_t)number : UINT8_MAX;
}

#endif
