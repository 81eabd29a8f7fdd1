/* Two blocks that depend on the rounding mode are not merged across a change of it. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

#include <fenv.h>

static inline int32_t to_integer(double real)
{
    int32_t whole;
    asm {
        [x86_64, x86] cvtsd2si {whole}, {real}
        [aarch64]     frinti d7, {real}; fcvtzs {whole}, d7
        [thumb]       vcvtr.s32.f64 s15, {real}; vmov {whole}, s15
        [riscv64]     fcvt.w.d {whole}, {real}
    }
    return whole;
}

static inline double rounded_quotient(double a, double b)
{
    asm {
        [x86_64, x86] divsd {a}, {b}
        [aarch64]     fdiv {a}, {a}, {b}
        [thumb]       vdiv.f64 {a}, {a}, {b}
        [riscv64]     fdiv.d {a}, {a}, {b}
    }
    return a;
}

int main(void)
{
    double real = (int)opaque(5) / 2.0;
    fesetround(FE_DOWNWARD);
    int32_t floor = to_integer(real);
    double below = rounded_quotient(1, real);
    fesetround(FE_UPWARD);
    int32_t ceiling = to_integer(real);
    double above = rounded_quotient(1, real);
    assert(floor == 2 && ceiling == 3);
    assert(below < above);
    return 0;
}
