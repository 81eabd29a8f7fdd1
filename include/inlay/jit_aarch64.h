/* The constants of AArch64 whose fields are no copy of their bits. Templates call these, and a
 * program may, to ask whether an instruction takes a value. */
#ifndef INLAY_JIT_AARCH64_H
#define INLAY_JIT_AARCH64_H

#include <stdint.h>
#include <string.h>

/* Set in a result below if the value has an encoding. Otherwise the result is zero. */
#define INLAY_AARCH64_FITS (UINT64_C(1) << 63)

static inline uint64_t inlay_aarch64_if(int fits, uint64_t fields)
{
    return (fields | INLAY_AARCH64_FITS) & (0 - (uint64_t)fits);
}

/* 63 for zero. */
static inline unsigned inlay_aarch64_low_zeros(uint64_t value)
{
#ifdef __GNUC__
    return (unsigned)__builtin_ctzll(value | UINT64_C(1) << 63);
#else
    unsigned count = 0;
    while (count < 63 && !(value >> count & 1))
        count++;
    return count;
#endif
}

static inline uint64_t inlay_aarch64_rotate(uint64_t value, unsigned count)
{
    return value >> (count & 63) | value << ((0 - count) & 63);
}

/* A constant for a register of 32 bits may be written signed or unsigned. */
static inline int inlay_aarch64_is_narrow(uint64_t value, unsigned bits)
{
    return (bits == 64) | ((value >> 32) == 0) | ((value >> 32) == UINT32_MAX);
}

/* N:immr:imms for `and`, `orr`, `eor` and `tst` on registers of 32 or 64 bits. */
static inline uint64_t inlay_aarch64_logical(uint64_t value, unsigned bits)
{
    uint64_t whole = bits == 64 ? value : (value & UINT32_MAX) * UINT64_C(0x100000001);
    uint64_t starts = whole & ~inlay_aarch64_rotate(whole, 63);
    unsigned first = inlay_aarch64_low_zeros(starts);
    unsigned period = inlay_aarch64_low_zeros(starts >> first >> 1) + 1;
    unsigned ones = inlay_aarch64_low_zeros(~inlay_aarch64_rotate(whole, first));
    unsigned length = ((0 - 2 * period) | (ones - 1)) & 63;
    return inlay_aarch64_if(inlay_aarch64_is_narrow(value, bits) & (starts != 0) &
                                (inlay_aarch64_rotate(whole, period) == whole),
                            (period & 64) << 6 | ((0 - first) & (period - 1)) << 6 | length);
}

/* imm12 for `add`, `sub` and `cmp`; above it, whether to shift it, and whether to negate it. */
static inline uint64_t inlay_aarch64_addend(uint64_t value, int may_shift)
{
    uint64_t is_negative = value >> 63;
    uint64_t size = (value ^ (0 - is_negative)) + is_negative;
    uint64_t is_shifted = (uint64_t)(may_shift & (size > 0xfff));
    return inlay_aarch64_if((size & ~(UINT64_C(0xfff) << 12 * is_shifted)) == 0,
                            (size >> 12 * is_shifted & 0xfff) | is_shifted << 12 |
                                is_negative << 13);
}

/* What a hole in `fmov` takes, whatever the precision. */
static inline uint64_t inlay_aarch64_double(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* imm8 for `fmov`, from the bits of a double. */
static inline uint64_t inlay_aarch64_float(uint64_t bits)
{
    uint64_t exponent = bits >> 54 & 0x1ff;
    return inlay_aarch64_if(((bits << 16) == 0) & ((exponent == 0x100) | (exponent == 0xff)),
                            (bits >> 56 & 0x80) | (bits >> 48 & 0x7f));
}

/* imm8 for `movi` of doublewords, each of whose bytes is all zeros or all ones. */
static inline uint64_t inlay_aarch64_byte_mask(uint64_t value)
{
    uint64_t marks = value & UINT64_C(0x0101010101010101);
    return inlay_aarch64_if(marks * 0xff == value, marks * UINT64_C(0x0102040810204080) >> 56);
}

/* A bit for each halfword that is not zero. */
static inline unsigned inlay_aarch64_halfwords(uint64_t value)
{
    const uint64_t low = UINT64_C(0x7fff7fff7fff7fff);
    uint64_t marks = (((value & low) + low) | value) >> 15 & UINT64_C(0x0001000100010001);
    return (unsigned)(marks * UINT64_C(0x1000200040008000) >> 60);
}

/* The first word of `mov`, without its register and its width; above it, a bit for each halfword
 * that a `movk` must then fill. The zero register takes no `orr`, and the stack pointer only that.
 */
static inline uint64_t inlay_aarch64_move(uint64_t value, unsigned bits, int may_move, int may_or)
{
    const uint64_t movz = 0x52800000;
    const uint64_t movn = 0x12800000;
    const uint64_t orr = 0x320003e0;
    const uint64_t counts = UINT64_C(0x4332322132212110); /* of the ones in each nibble */
    uint64_t mask = UINT64_MAX >> (64 - bits);
    unsigned by_zeros = inlay_aarch64_halfwords(value & mask);
    unsigned by_ones = inlay_aarch64_halfwords(~value & mask);
    uint64_t inverts =
        0 - (uint64_t)((counts >> 4 * by_ones & 15) < (counts >> 4 * by_zeros & 15) &&
                       (by_zeros & (by_zeros - 1)));
    uint64_t needed = by_zeros ^ ((by_zeros ^ by_ones) & inverts);
    uint64_t first = inlay_aarch64_low_zeros(needed | 16) & 3;
    uint64_t rest = needed & (needed - 1);
    uint64_t moves = (movz ^ ((movz ^ movn) & inverts)) | first << 21 |
                     ((value ^ inverts) >> 16 * first & 0xffff) << 5 | rest << 32;
    uint64_t logical = inlay_aarch64_logical(value, bits);
    int takes_or = may_or & (logical != 0) & ((rest != 0) | !may_move);
    uint64_t or_word = orr | (logical & 0x1fff) << 10;
    return inlay_aarch64_if(inlay_aarch64_is_narrow(value, bits) & (may_move | takes_or),
                            moves ^ ((moves ^ or_word) & (0 - (uint64_t)takes_or)));
}

#endif
