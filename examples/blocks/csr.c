/* RISC-V's control and status registers, by name. `{#csr}` makes a macro's argument the register,
 * and `reg|const` lets a small constant go into the instruction. */
#include "example.h"

#define CSR_READ(csr, value)                                    \
    asm {                                                       \
        [riscv64, riscv32] csrr {value}, {#csr};                \
        [else] unavailable "only RISC-V has these registers"    \
    }

#define CSR_WRITE(csr, value)                                   \
    asm {                                                       \
        [riscv64, riscv32]                                      \
            in bits = value : reg|const;                        \
            csrw {#csr}, {bits};                                \
        [else] unavailable "only RISC-V has these registers"    \
    }

#ifdef __riscv
enum { TO_NEAREST = 0, DOWNWARD = 2, UPWARD = 3, INEXACT = 1 };

static inline unsigned long swap_rounding(unsigned long mode)
{
    unsigned long old;
    CSR_READ(frm, old);
    CSR_WRITE(frm, mode);
    return old;
}

static inline unsigned long take_exceptions(void)
{
    unsigned long raised;
    CSR_READ(fflags, raised);
    CSR_WRITE(fflags, 0);
    return raised;
}

/* It depends on the rounding mode, so it stays between the writes that surround it. */
static inline int32_t round_to_integer(float real)
{
    int32_t whole;
    asm {
        [riscv64, riscv32] fcvt.w.s {whole}, {real}
        [else] unavailable "the rounding mode is RISC-V's"
    }
    return whole;
}
#endif

int main(void)
{
#ifdef __riscv
    take_exceptions();
    assert(swap_rounding(UPWARD) == TO_NEAREST);
    assert(round_to_integer(2.5f) == 3);
    assert(swap_rounding(DOWNWARD) == UPWARD);
    assert(round_to_integer(2.5f) == 2);
    assert(take_exceptions() == INEXACT);
    assert(take_exceptions() == 0);
    swap_rounding(TO_NEAREST);
#endif
    return 0;
}
