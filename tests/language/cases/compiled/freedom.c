/* What the compiler may do with a block. A function's name ends with the number of times that the
 * marker, an instruction which C never gives here, must be left in it at -O2. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

static inline Word pure(Word value)
{
    asm {
        [x86_64, x86]    bswap {value}
        [aarch64, thumb] rbit {value}, {value}
        [riscv64]        mulhsu {value}, {value}, {value}
    }
    return value;
}

static inline Word marked_volatile(Word value)
{
    asm volatile {
        [x86_64, x86]    bswap {value}
        [aarch64, thumb] rbit {value}, {value}
        [riscv64]        mulhsu {value}, {value}, {value}
    }
    return value;
}

static inline Word branching_forwards(Word value)
{
    asm {
        [x86_64, x86] test {value}, {value}; jz done; bswap {value}; done:
        [aarch64]     cbz {value}, done; rbit {value}, {value}; done:
        [thumb]       cmp {value}, #0; beq done; rbit {value}, {value}; done:
        [riscv64]     beqz {value}, done; mulhsu {value}, {value}, {value}; done:
    }
    return value;
}

static inline Word loading(Word value)
{
    asm {
        [x86_64, x86]    mov {value}, [{value}]; bswap {value}
        [aarch64, thumb] ldr {value}, [{value}]; rbit {value}, {value}
        [riscv64]        ld {value}, 0({value}); mulhsu {value}, {value}, {value}
    }
    return value;
}

static inline Word varying(Word value)
{
    asm {
        [x86_64, x86] rdtsc; mov {value:d}, eax; bswap {value}
        [aarch64]     mrs {value}, cntvct_el0; rbit {value}, {value}
        [thumb]       mrc p15, 0, {value}, c9, c13, 0; rbit {value}, {value}
        [riscv64]     rdcycle {value}; mulhsu {value}, {value}, {value}
    }
    return value;
}

void pure_unused_0(Word a) { pure(a); }
Word pure_twice_1(Word a) { return pure(a) * pure(a); }
void branching_unused_0(Word a) { branching_forwards(a); }
void volatile_unused_1(Word a) { marked_volatile(a); }
Word volatile_twice_2(Word a) { return marked_volatile(a) * marked_volatile(a); }
void loading_unused_1(Word a) { loading(a); }
Word loading_twice_2(Word a) { return loading(a) * loading(a); }
Word varying_twice_2(Word a) { return varying(a) * varying(a); }

/* A barrier makes the compiler load the cell again, and so do the pure block again. */
#define AROUND(name, between)        \
    Word name(Word *cell, Word a)    \
    {                                \
        Word first = pure(*cell);    \
        between(a);                  \
        return first * pure(*cell);  \
    }

static inline void empty(Word a)
{
    (void)a;
    asm { [else] }
}

static inline void fence(Word a)
{
    asm {
        [x86_64, x86]    mfence; inc {a}
        [aarch64, thumb] dmb ish; add {a}, {a}, #1
        [riscv64]        fence rw, rw; addi {a}, {a}, 1
    }
}

static inline void no_output(Word a)
{
    asm {
        [x86_64, x86, aarch64, thumb] cmp {a}, 0
        [riscv64]                     add zero, {a}, {a}
    }
}

static inline void own_memory(Word a)
{
    asm {
        [x86_64, x86]    inout a : mem; inc {a}
        [aarch64, thumb] inout a : mem; tmp t : reg; ldr {t}, {a}; str {t}, {a}
        [riscv64]        inout a : mem; tmp t : reg; ld {t}, {a}; sd {t}, {a}
    }
}

AROUND(across_empty_2, empty)
AROUND(across_fence_2, fence)
AROUND(across_no_output_2, no_output)

/* Clang takes any volatile asm to write memory. */
#ifndef __clang__
AROUND(across_own_memory_1, own_memory)
#endif
