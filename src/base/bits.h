/* Sets of up to 64 small numbers, and the arithmetic of narrow integers. */
#ifndef INLAY_BASE_BITS_H
#define INLAY_BASE_BITS_H

#include <stdbool.h>
#include <stdint.h>

#define BIT(number) ((uint64_t)1 << (number))
#define EACH_BYTE(byte) (UINT64_MAX / 0xff * (byte))

static inline uint64_t low_bits(unsigned count)
{
    return count >= 64 ? UINT64_MAX : BIT(count) - 1;
}

static inline uint64_t bit_run(unsigned first, unsigned count)
{
    return first >= 64 ? 0 : low_bits(count) << first;
}

/* Both give 64 or 0, the position past the end, for the empty set. */
static inline unsigned first_bit(uint64_t set)
{
    return set ? (unsigned)__builtin_ctzll(set) : 64;
}

static inline unsigned bit_length(uint64_t set)
{
    return set ? ((unsigned)__builtin_clzll(set) ^ 63) + 1 : 0;
}

/* Compilers make this one instruction where there is one; elsewhere their builtin is a call. */
static inline unsigned count_bits(uint64_t set)
{
    set -= set >> 1 & EACH_BYTE(0x55);
    set = (set & EACH_BYTE(0x33)) + (set >> 2 & EACH_BYTE(0x33));
    return (unsigned)(((set + (set >> 4)) & EACH_BYTE(0x0f)) * EACH_BYTE(1) >> 56);
}

/* `bits` is from 1 to 64. */
static inline int64_t sign_extend(uint64_t value, unsigned bits)
{
    uint64_t sign = BIT((bits - 1) & 63);
    return (int64_t)(((value & low_bits(bits)) ^ sign) - sign);
}

static inline bool fits_signed(int64_t value, unsigned bits)
{
    return sign_extend((uint64_t)value, bits) == value;
}

static inline bool fits_unsigned(int64_t value, unsigned bits)
{
    return ((uint64_t)value & ~low_bits(bits)) == 0;
}

#define EACH_BIT(number, set)                                        \
    for (uint64_t number##_left = (set), number = 0;                 \
         number##_left && (number = first_bit(number##_left), true); \
         number##_left &= number##_left - 1)

#endif
