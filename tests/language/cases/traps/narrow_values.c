/* A narrow input is extended by its type, and a narrow output is cut to its type. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

/* The compiler has no need to clear the register's upper bits when it converts `wide`. */
#define WIDEN(name, Type)                            \
    APART Word name(Word wide)                       \
    {                                                \
        Type narrow = (Type)wide;                    \
        Word whole;                                  \
        asm {                                        \
            [x86_64]  mov {whole}, {narrow:q};       \
            [x86]     mov {whole}, {narrow:d};       \
            [aarch64] mov {whole}, {narrow:x};       \
            [thumb]   mov {whole}, {narrow};         \
            [riscv64] mv {whole}, {narrow};          \
        }                                            \
        return whole;                                \
    }

/* A shift to the right brings the upper bits of an input-output into sight. */
#define HALVE(name, Type)                            \
    APART Word name(Word wide)                       \
    {                                                \
        Type narrow = (Type)wide;                    \
        asm {                                        \
            [x86_64]  sar {narrow:q}, 1;             \
            [x86]     sar {narrow:d}, 1;             \
            [aarch64] asr {narrow:x}, {narrow:x}, 1; \
            [thumb]   asr {narrow}, {narrow}, 1;     \
            [riscv64] srai {narrow}, {narrow}, 1;    \
        }                                            \
        return (Word)narrow;                         \
    }

#define CUT(name, Type)                              \
    APART Word name(Word wide)                       \
    {                                                \
        Type narrow;                                 \
        asm {                                        \
            [x86_64]  mov {narrow:q}, {wide};        \
            [x86]     mov {narrow:d}, {wide};        \
            [aarch64] mov {narrow:x}, {wide};        \
            [thumb]   mov {narrow}, {wide};          \
            [riscv64] mv {narrow}, {wide};           \
        }                                            \
        return (Word)narrow;                         \
    }

#define DEFINE_NARROW(Type) \
    WIDEN(widen_##Type, Type) HALVE(halve_##Type, Type) CUT(cut_##Type, Type)
DEFINE_NARROW(int8_t)
DEFINE_NARROW(uint8_t)
DEFINE_NARROW(int16_t)
DEFINE_NARROW(uint16_t)
DEFINE_NARROW(int32_t)
DEFINE_NARROW(uint32_t)

#define CHECK_NARROW(Type)                           \
    assert(widen_##Type(wide) == (Word)(Type)wide);  \
    assert(cut_##Type(wide) == (Word)(Type)wide);    \
    assert(halve_##Type(wide) == (Word)(Type)((intptr_t)(Type)wide >> 1))

/* No view is asked for here: an address is as wide as a pointer. */
APART uint8_t look_up(const uint8_t *table, Word wide)
{
    int8_t index = (int8_t)wide;
    uint32_t entry;
    asm {
        [x86_64, x86] movzx {entry}, byte [{table} + {index}]
        [aarch64]     ldrb {entry}, [{table}, {index}]
        [thumb]       ldrb {entry}, [{table}, {index}]
        [riscv64]     add t0, {table}, {index}; lbu {entry}, 0(t0)
    }
    return (uint8_t)entry;
}

int main(void)
{
    static const uint64_t samples[] = {0x123456789abcdef0, 0xfedcba9976553311};
    for (size_t i = 0; i < 2; i++) {
        Word wide = opaque((Word)samples[i]);
        CHECK_NARROW(int8_t);
        CHECK_NARROW(uint8_t);
        CHECK_NARROW(int16_t);
        CHECK_NARROW(uint16_t);
        CHECK_NARROW(int32_t);
        CHECK_NARROW(uint32_t);
    }
    static const uint8_t table[] = {11, 22, 33};
    assert(look_up(table + 2, opaque(0x7654feu)) == 11);
    return 0;
}
