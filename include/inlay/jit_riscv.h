/* How templates take a constant apart for RISC-V's `li`. A wide one is a narrower one, shifted
 * left, plus twelve bits. */
#ifndef INLAY_JIT_RISCV_H
#define INLAY_JIT_RISCV_H

#include <stdint.h>

/* The low bits of a value, extended by their sign. */
static inline uint64_t inlay_riscv_signed(uint64_t value, uint64_t bits)
{
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return ((value & (2 * sign - 1)) ^ sign) - sign;
}

/* On RV32, 0xffffffff is one more way to write -1. */
static inline uint64_t inlay_riscv_narrow(uint64_t value)
{
    return value - ((uint64_t)(value >> 31 == 1) << 32);
}

/* The count of the last shift that makes a value; zero if `lui` and `addiw` make it. */
static inline uint64_t inlay_riscv_shift(uint64_t value)
{
    uint64_t upper = (value - inlay_riscv_signed(value, 12)) | UINT64_C(1) << 63;
#ifdef __GNUC__
    uint64_t count = (uint64_t)__builtin_ctzll(upper);
#else
    uint64_t count = 0;
    while (!(upper >> count & 1))
        count++;
#endif
    return count & (0 - (uint64_t)(value + 0x80000000 > UINT32_MAX));
}

/* What is to be shifted by that count. */
static inline uint64_t inlay_riscv_rest(uint64_t value, uint64_t count)
{
    uint64_t low = inlay_riscv_signed(value, 12) & (0 - (uint64_t)(count != 0));
    return inlay_riscv_signed((value - low) >> count, 64 - count);
}

#endif
