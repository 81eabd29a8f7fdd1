/* The codecs that the table's types name. The table says what each type's argument means. */
#ifndef INLAY_ISA_AARCH64_CODECS_H
#define INLAY_ISA_AARCH64_CODECS_H

#include "isa/aarch64/fixups.h"

/* clang-format off */
#define EACH_CODEC(APPLY)                                                                          \
    /* codec_registers.c */                                                                        \
    APPLY(REGISTER, register) APPLY(STACK, stack) APPLY(EVEN, even) APPLY(NEXT, next)              \
    APPLY(ELEMENT, element) APPLY(PLAIN_ELEMENT, plain_element) APPLY(FACTOR, factor)              \
    APPLY(LIST, list) APPLY(SHIFT, shift) APPLY(EXTENSION, extension) APPLY(STEP, step)            \
    APPLY(ONES, ones) APPLY(CONDITION, condition) APPLY(KEYWORD, keyword) APPLY(PSTATE, pstate)    \
    /* codec_immediates.c */                                                                       \
    APPLY(UNSIGNED, unsigned) APPLY(FIXED, fixed) APPLY(ODD_TURN, odd_turn) APPLY(ADDEND, addend)  \
    APPLY(LOGICAL, logical) APPLY(HALFWORD, halfword) APPLY(WIDE, wide) APPLY(BIT, bit)            \
    APPLY(LEFT_SHIFT, left_shift) APPLY(INSERTION, insertion) APPLY(WIDTH, width)                  \
    APPLY(FRACTION, fraction) APPLY(VECTOR_SHIFT, vector_shift) APPLY(BYTE, byte)                  \
    APPLY(BYTE_MASK, byte_mask) APPLY(FLOAT, float)                                                \
    /* codec_addresses.c */                                                                        \
    APPLY(SCALED_OFFSET, scaled_offset) APPLY(SIGNED_OFFSET, signed_offset)                        \
    APPLY(INDEXED, indexed) APPLY(POST_STEP, post_step) APPLY(BRANCH, branch) APPLY(ADR, adr)      \
    APPLY(LITERAL, literal)
/* clang-format on */

/* A codec is passed all of these, whether it needs them or not. */
#define UNUSED __attribute__((unused))
#define ENCODER(name)                                                                 \
    const char *aarch64_encode_##name(Coding *coding UNUSED, const Slot *slot UNUSED, \
                                      const Operand *operand)
#define DECODER(name)                                                                 \
    const char *aarch64_decode_##name(Coding *coding UNUSED, const Slot *slot UNUSED, \
                                      Operand *operand)

#define DECLARE_CODEC(constant, name) \
    ENCODER(name);                    \
    DECODER(name);
EACH_CODEC(DECLARE_CODEC)

/* What a decoder returns; nobody sees the text. */
#define RESERVED "is reserved"

static inline void put_field(Coding *coding, const Slot *slot, size_t field, uint64_t number)
{
    coding->word |= deposit_bits(slot->fields[field], number);
}

static inline unsigned get_field(const Coding *coding, const Slot *slot, size_t field)
{
    return extract_bits(slot->fields[field], coding->word);
}

static inline bool fits_field(uint32_t field, uint64_t number)
{
    for (; field && number; field &= field - 1)
        number >>= 1;
    return !number;
}

/* The width of the first operand, on which the ranges of the others depend. */
static inline unsigned data_bits(const Coding *coding)
{
    return 8U * coding->instruction->operands[0].reg.size;
}

/* Number 31 is the zero register, unless it `is_stack`. */
static inline Register general_register(unsigned number, unsigned size, bool is_stack)
{
    return (Register){number == AARCH64_SP && !is_stack ? AARCH64_ZERO : AARCH64_GENERAL,
                      (uint8_t)number, .size = (uint8_t)size};
}

/* A decoded operand that is only a number, of the first class that the slot takes. */
static inline const char *give_number(const Slot *slot, int64_t number, Operand *operand)
{
    *operand = (Operand){OPERAND_IMMEDIATE, .detail = (uint16_t)first_bit(slot->classes),
                         .value.constant = number};
    return NULL;
}

#endif
