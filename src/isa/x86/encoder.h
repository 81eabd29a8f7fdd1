/* What the parts of the encoder share. */
#ifndef INLAY_ISA_X86_ENCODER_H
#define INLAY_ISA_X86_ENCODER_H

#include "isa/x86/address.h"

typedef struct Encoder {
    const Mode *mode;
    const Instruction *instruction;
    const Form *form;
    uint32_t modifiers;
    Encoding *encoding;
    Diagnostics *diagnostics;
    const Operand *memory; /* the one in ModRM */
    ModRM rm;
    unsigned reg; /* register numbers, of up to five bits */
    unsigned v;
    unsigned opcode;
    unsigned is4;          /* the byte that holds a fourth register */
    unsigned rex;          /* REX_BITS and WITH_REX */
    unsigned segment;      /* plus one */
    unsigned address_size; /* zero while nothing has decided it */
    unsigned tail;         /* the operands that follow ModRM, as a set */
    bool has_modrm;
    bool has_high_byte;
} Encoder;

static inline bool refuse(const Encoder *encoder, const char *reason)
{
    return diagnose(encoder->diagnostics, encoder->instruction->span, "'%s' %s",
                    mnemonic_name(encoder->instruction), reason);
}

static inline uint8_t *put_if(uint8_t *at, bool is_wanted, unsigned byte)
{
    *at = (uint8_t)byte;
    return at + is_wanted;
}

/* Stores eight bytes, of which the caller keeps as many as it needs. */
static inline void put_word(uint8_t *at, int64_t value)
{
    uint64_t word = (uint64_t)value;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    memcpy(at, &word, sizeof word);
}

static inline bool fits_field(int64_t value, unsigned kind)
{
    unsigned bits = 8 * (kind & ~FIXUP_SIGNED);
    if (kind & FIXUP_SIGNED)
        return fits_signed(value, bits);
    return fits_unsigned(value, bits) || fits_unsigned((int64_t)(0 - (uint64_t)value), bits);
}

#endif
