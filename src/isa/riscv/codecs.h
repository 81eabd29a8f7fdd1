/* What the bits of each type of operand mean. The table names these codecs, and gives each operand
 * its fields, whose width is that of the number. */
#ifndef INLAY_ISA_RISCV_CODECS_H
#define INLAY_ISA_RISCV_CODECS_H

#include "isa/riscv/forms.h"

#define NOT_CONSTANT "must be a constant"
#define RESERVED "is reserved"

enum {
    SHORT_REGISTER_BITS = 3
};

typedef struct NumberRange {
    bool is_signed;
    uint8_t bits;
    uint8_t scale; /* how many low bits are zero, and are left out */
} NumberRange;

typedef const char *OperandEncoder(Coding *coding, const Slot *slot, const Operand *operand);
typedef const char *OperandDecoder(Coding *coding, const Slot *slot, Operand *operand);

/* codecs_register.c */
OperandEncoder riscv_encode_vector, riscv_encode_register, riscv_encode_same, riscv_encode_fixed;
OperandDecoder riscv_decode_vector, riscv_decode_register, riscv_decode_same, riscv_decode_fixed;

/* codecs_number.c */
OperandEncoder riscv_encode_number, riscv_encode_nonzero, riscv_encode_less_one, riscv_encode_zero,
    riscv_encode_shift, riscv_encode_short_high, riscv_encode_constant;
OperandDecoder riscv_decode_number, riscv_decode_nonzero, riscv_decode_less_one, riscv_decode_zero,
    riscv_decode_shift, riscv_decode_short_high;
const char *riscv_describe_range(NumberRange range);

/* codecs_address.c */
OperandEncoder riscv_encode_low, riscv_encode_high, riscv_encode_marker, riscv_encode_target,
    riscv_encode_symbol, riscv_encode_address, riscv_encode_short_address,
    riscv_encode_stack_address, riscv_encode_base_address;
OperandDecoder riscv_decode_low, riscv_decode_nothing, riscv_decode_target, riscv_decode_address,
    riscv_decode_short_address, riscv_decode_stack_address, riscv_decode_base_address;

static inline const char *check_register(const Coding *coding, Register reg)
{
    bool is_absent = reg.number >= RISCV_EMBEDDED_COUNT && reg.file == RISCV_GENERAL &&
                     has_feature(&coding->mode->features, RISCV_FEATURE_E);
    return is_absent ? "must be from x0 to x15 on this target" : NULL;
}

static inline const char *check_short_register(Register reg)
{
    if (reg.number >= RISCV_S0 && reg.number < RISCV_S0 + RISCV_SHORT_COUNT)
        return NULL;
    return reg.file == RISCV_FLOAT ? "must be from f8 to f15" : "must be from x8 to x15";
}

static inline const char *give_register(const Coding *coding, unsigned file, unsigned number,
                                        Operand *operand)
{
    operand->kind = OPERAND_REGISTER;
    operand->reg = whole_register(coding->mode, file, number);
    return check_register(coding, operand->reg);
}

static inline const char *check_range(const Operand *operand, NumberRange range)
{
    int64_t value = operand->value.constant;
    unsigned bits = range.bits + range.scale;
    if (operand->kind != OPERAND_KEYWORD && !is_plain_number(operand))
        return NOT_CONSTANT;
    bool fits = range.is_signed ? fits_signed(value, bits) : fits_unsigned(value, bits);
    return fits && !((uint64_t)value & low_bits(range.scale)) ? NULL : riscv_describe_range(range);
}

static inline int64_t value_in(uint32_t number, NumberRange range)
{
    uint64_t value = (uint64_t)number << range.scale;
    return range.is_signed ? sign_extend(value, range.bits + range.scale) : (int64_t)value;
}

static inline const char *give_number(Operand *operand, int64_t value)
{
    operand->kind = OPERAND_IMMEDIATE;
    operand->value.constant = value;
    return NULL;
}

#endif
