/* Declared operands and clobbers, and the kinds of C value that they take. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

#define COPY(to, from)                                                                   \
    asm {                                                                                \
        [x86_64, x86, aarch64, thumb]                                                    \
                  out a = to : reg; in b = from : reg; mov {a}, {b};                     \
        [riscv64] out a = to : reg; in b = from : reg; mv {a}, {b};                      \
    }

static void kinds_of_value(void)
{
    enum Colour { RED, GREEN } colour = RED;
    struct { unsigned low : 3; unsigned high : 9; } fields = {5, 300};
    const uint32_t fixed = 6;
    volatile uint32_t watched = 0;
    char letters[] = "abc";
    const char *pointer;
    void (*function)(void);
    bool truth;
    uint32_t number;

    COPY(colour, (enum Colour)opaque(GREEN));
    COPY(watched, fixed);
    COPY(number, fields.high + 0u);
    COPY(pointer, letters);
    COPY(function, kinds_of_value);
    COPY(truth, (bool)opaque(2));
    assert(colour == GREEN && watched == 6 && number == 300);
    assert(pointer == letters && function == kinds_of_value && truth);
}

APART Word temporaries(Word a)
{
    asm {
        [x86_64, x86]
            tmp one : reg; tmp two : reg
            mov {one}, 1; mov {two}, 2; add {a}, {one}; imul {a}, {two}
        [aarch64, thumb]
            tmp one : reg; tmp two : reg
            mov {one}, #1; mov {two}, #2; add {a}, {a}, {one}; mul {a}, {a}, {two}
        [riscv64]
            tmp one : reg; tmp two : reg
            li {one}, 1; li {two}, 2; add {a}, {a}, {one}; mul {a}, {a}, {two}
    }
    return a;
}

APART Word pinned_and_clobbered(Word a, Word b)
{
    HOLD_EVERY_REGISTER;
    asm {
        [x86_64]  inout a : "rsi"; in b : "rdi"; clobbers "rcx"; mov rcx, rdi; sub rsi, rcx
        [x86]     inout a : "edx"; in b : "edi"; clobbers "ecx"; mov ecx, edi; sub edx, ecx
        [aarch64] inout a : "x1"; in b : "x0"; clobbers "x9"; mov x9, x0; sub x1, x1, x9
        [thumb]   inout a : "r1"; in b : "r0"; clobbers "r4"; mov r4, r0; sub r1, r1, r4
        [riscv64] inout a : "a1"; in b : "a0"; clobbers "t0"; mv t0, a0; sub a1, a1, t0
    }
    CHECK_EVERY_REGISTER;
    return a;
}

/* Naming its register does not make an operand wider than its type. */
APART Word pinned_and_narrow(uint16_t half)
{
    Word cell = UINTPTR_MAX, *address = &cell;
    asm {
        [x86_64] inout half : "rcx"; xchg [{address}], {half}
        [x86]    inout half : "ecx"; xchg [{address}], {half}
        [else] c { *address = (*address & ~(Word)UINT16_MAX) | half; }
    }
    return cell;
}

/* A view on one line does not make a temporary narrower on another. */
APART Word temporary_with_a_view(uint32_t value)
{
    Word cell = UINTPTR_MAX, *address = &cell;
    asm {
        [x86_64]  tmp t : reg; mov {t:d}, {value}; mov [{address}], {t}
        [aarch64] tmp t : reg; mov {t:w}, {value}; str {t}, [{address}]
        [else] c { *address = value; }
    }
    return cell;
}

APART int two_flags(intptr_t a, intptr_t b)
{
    bool less;
    int equal;
    asm {
        [x86_64, x86]    out less : flag(l); out equal : flag(z); cmp {a}, {b}
        [aarch64, thumb] out less : flag(lt); out equal : flag(eq); cmp {a}, {b}
        [else] c { less = a < b; equal = a == b; }
    }
    return less * 10 + equal;
}

int main(void)
{
    kinds_of_value();
    assert(temporaries(opaque(4)) == 10);
    assert(pinned_and_clobbered(opaque(9), opaque(4)) == 5);
    assert(pinned_and_narrow(0) == ~(Word)UINT16_MAX);
    assert(temporary_with_a_view(7) == 7);
    assert(two_flags(-1, (intptr_t)opaque(1)) == 10);
    assert(two_flags(1, (intptr_t)opaque(1)) == 1);
    assert(two_flags(2, (intptr_t)opaque(1)) == 0);
    return 0;
}
