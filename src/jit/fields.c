/* Puts a number into the field of an instruction or of data, for each kind of link. */
#include "assembler.h"

enum {
    MOST_PIECES = 8,
    A64_PAGE_BITS = 12
};

/* Bits `from` to `from + count` of the value go to bit `to`. */
typedef struct Piece {
    uint8_t from;
    uint8_t count;
    uint8_t to;
} Piece;

typedef struct Field {
    uint8_t size; /* of the instruction */
    uint8_t bits; /* of the signed value */
    uint8_t zero_bits;
    Piece pieces[MOST_PIECES];
} Field;

/* clang-format off */
static const Field fields[INLAY_JIT_PADDING] = {
    [INLAY_JIT_A64_JUMP26]   = {4, 28, 2,  {{2, 26, 0}}},
    [INLAY_JIT_A64_BRANCH19] = {4, 21, 2,  {{2, 19, 5}}},
    [INLAY_JIT_A64_BRANCH14] = {4, 16, 2,  {{2, 14, 5}}},
    [INLAY_JIT_A64_LOAD19]   = {4, 21, 2,  {{2, 19, 5}}},
    [INLAY_JIT_A64_ADR]      = {4, 21, 0,  {{0, 2, 29}, {2, 19, 5}}},
    [INLAY_JIT_A64_ADRP]     = {4, 33, 12, {{12, 2, 29}, {14, 19, 5}}},
    [INLAY_JIT_RV_BRANCH]    = {4, 13, 1,  {{12, 1, 31}, {5, 6, 25}, {1, 4, 8}, {11, 1, 7}}},
    [INLAY_JIT_RV_JAL]       = {4, 21, 1,  {{20, 1, 31}, {1, 10, 21}, {11, 1, 20}, {12, 8, 12}}},
    [INLAY_JIT_RV_C_BRANCH]  = {2, 9,  1,  {{8, 1, 12}, {3, 2, 10}, {6, 2, 5}, {1, 2, 3},
                                            {5, 1, 2}}},
    [INLAY_JIT_RV_C_JUMP]    = {2, 12, 1,  {{11, 1, 12}, {4, 1, 11}, {8, 2, 9}, {10, 1, 8},
                                            {6, 1, 7}, {7, 1, 6}, {1, 3, 3}, {5, 1, 2}}},
};
static const Field a64_low   = {4, 13, 0,  {{0, 12, 10}}};
static const Field rv_upper  = {4, 32, 12, {{12, 20, 12}}};
static const Field rv_load   = {4, 12, 0,  {{0, 12, 20}}};
static const Field rv_store  = {4, 12, 0,  {{5, 7, 25}, {0, 5, 7}}};
/* clang-format on */

uint32_t jit_instruction(const unsigned char *at)
{
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static bool scatter(unsigned char *at, const Field *field, int64_t value)
{
    if (!jit_fits(value, field->bits) || value & ((1 << field->zero_bits) - 1))
        return false;
    uint32_t word = jit_instruction(at);
    for (size_t i = 0; i < MOST_PIECES && field->pieces[i].count; i++) {
        Piece piece = field->pieces[i];
        uint32_t mask = (1U << piece.count) - 1;
        word &= ~(mask << piece.to);
        word |= ((uint32_t)((uint64_t)value >> piece.from) & mask) << piece.to;
    }
    jit_put(at, word, 2);
    if (field->size == 4)
        jit_put(at + 2, word >> 16, 2);
    return true;
}

/* A load or a store counts in units of its own size, and an addition in bytes. */
static bool encode_a64_low(unsigned char *at, int64_t address)
{
    uint32_t word = jit_instruction(at);
    bool is_access = (word & 0x3b000000) == 0x39000000;
    bool is_quadword = is_access && (word & 0x04800000) == 0x04800000;
    unsigned scale = is_quadword ? 4 : is_access ? word >> 30 : 0;
    int64_t low = address & ((1 << A64_PAGE_BITS) - 1);
    return !(low & ((1 << scale) - 1)) && scatter(at, &a64_low, low >> scale);
}

/* The second instruction extends its twelve bits by their sign, which the first makes up for. */
static bool encode_rv_pair(unsigned char *at, unsigned kind, const Field *second, int64_t value)
{
    int64_t low = ((value & 0xfff) ^ 0x800) - 0x800;
    int64_t high = (int64_t)((uint64_t)value - (uint64_t)low);
    if (kind & INLAY_JIT_RV32)
        high = (int32_t)high;
    return scatter(at, &rv_upper, high) && scatter(at + 4, second, low);
}

static bool put_if(bool fits, unsigned char *at, int64_t value, size_t size)
{
    if (fits)
        jit_put(at, (uint64_t)value, size);
    return fits;
}

bool jit_encode(unsigned char *at, unsigned kind, int64_t value)
{
    int64_t after_one = (int64_t)((uint64_t)value - 1);
    int64_t after_four = (int64_t)((uint64_t)value - 4);
    switch (kind & JIT_KIND_MASK) {
    case INLAY_JIT_U8:
        return put_if((uint64_t)value <= UINT8_MAX, at, value, 1);
    case INLAY_JIT_U16:
        return put_if((uint64_t)value <= UINT16_MAX, at, value, 2);
    case INLAY_JIT_U32:
        return put_if((uint64_t)value <= UINT32_MAX, at, value, 4);
    case INLAY_JIT_U64:
        return put_if(true, at, value, 8);
    case INLAY_JIT_I8:
        return put_if(jit_fits(value, 8), at, value, 1);
    case INLAY_JIT_I16:
        return put_if(jit_fits(value, 16), at, value, 2);
    case INLAY_JIT_I32:
        return put_if(jit_fits(value, 32), at, value, 4);
    case INLAY_JIT_X86_REL8:
        return put_if(jit_fits(after_one, 8), at, after_one, 1);
    case INLAY_JIT_X86_JUMP:
    case INLAY_JIT_X86_BRANCH:
    case INLAY_JIT_X86_CALL:
    case INLAY_JIT_X86_LEA:
    case INLAY_JIT_X86_RIP:
        return put_if(jit_fits(after_four, 32), at, after_four, 4);
    case INLAY_JIT_X86_JUMP32:
    case INLAY_JIT_X86_BRANCH32:
    case INLAY_JIT_X86_CALL32:
        return put_if(true, at, after_four, 4);
    case INLAY_JIT_A64_LOW12:
        return encode_a64_low(at, value);
    case INLAY_JIT_RV_PAIR:
        return encode_rv_pair(at, kind, &rv_load, value);
    case INLAY_JIT_RV_STORE_PAIR:
        return encode_rv_pair(at, kind, &rv_store, value);
    default:
        return scatter(at, &fields[kind & JIT_KIND_MASK], value);
    }
}
