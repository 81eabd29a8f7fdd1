/* A value that the compiler holds on the x87 stack outlives MMX, emms and a call. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

#if defined(__x86_64__) || defined(__i386__)
#define HOLD_ON_STACK(value) __asm__ volatile("" : "+t"(value))
#else
#define HOLD_ON_STACK(value) (void)0
#endif

/* A callee may take all eight registers. */
APART void fill_x87_stack(void)
{
    asm volatile {
        [x86_64, x86]
            .rept 8; fld1; .endr
            .rept 8; fstp st(0); .endr
        [else]
    }
}

APART long double across_mmx(long double real)
{
    int32_t whole = 2;
    HOLD_ON_STACK(real);
    asm {
        [x86_64, x86] movd mm0, {whole}; paddd mm0, mm0; movd {whole}, mm0; emms
        [else] c { whole *= 2; }
    }
    HOLD_ON_STACK(real);
    return real + whole;
}

APART long double across_emms(long double real)
{
    HOLD_ON_STACK(real);
    asm {
        [x86_64, x86] emms
        [else]
    }
    HOLD_ON_STACK(real);
    return real;
}

APART long double across_call(long double real, void (*callee)(void))
{
    HOLD_ON_STACK(real);
    asm {
        [x86_64, x86] call {callee}
        [else] c { callee(); }
    }
    HOLD_ON_STACK(real);
    return real;
}

int main(void)
{
    assert(across_mmx(3) == 7);
    assert(across_emms(3) == 3);
    assert(across_call(3, fill_x87_stack) == 3);
    return 0;
}
