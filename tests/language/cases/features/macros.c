/* Blocks in macros, and macros in blocks: the preprocessor acts only inside braces. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

#define INCREMENT(variable)                                              \
    asm {                                                                \
        [x86_64, x86]    add {variable}, 1;                              \
        [aarch64, thumb] add {variable}, {variable}, #1;                 \
        [riscv64]        addi {variable}, {variable}, 1;                 \
    }

#define READ_STATUS(value, arm64, arm32, riscv)                          \
    asm {                                                                \
        [aarch64] mrs {value}, {#arm64};                                 \
        [thumb]   vmrs {value}, {#arm32};                                \
        [riscv64] csrr {value}, {#riscv};                                \
        [else] c { value = 0; }                                          \
    }

#define WRITE_STATUS(value, arm64, arm32, riscv)                         \
    asm {                                                                \
        [aarch64] msr {#arm64}, {value};                                 \
        [thumb]   vmsr {#arm32}, {value};                                \
        [riscv64] csrw {#riscv}, {value};                                \
        [else]                                                           \
    }

static void macros_named_like_instructions(void)
{
#define add broken
#define eax broken
#define r3 broken
#define ALIAS counter
    Word counter = opaque(1);
    asm {
        [x86_64, x86]    mov eax, 2; add {ALIAS:d}, eax
        [thumb]          mov r3, #2; add {ALIAS}, {ALIAS}, r3
        [aarch64, riscv64] add {ALIAS}, {ALIAS}, 2
    }
#undef add
#undef eax
#undef r3
#undef ALIAS
    assert(counter == 3);
}

int main(void)
{
    Word cells[2] = {opaque(1), opaque(10)};
    Word plain = 0;
    INCREMENT(cells[1]);
    INCREMENT(plain); INCREMENT(plain);
    if (cells[0])
        INCREMENT(plain)
    else
        INCREMENT(cells[0])
    assert(cells[0] == 1 && cells[1] == 11 && plain == 3);

    for (Word inexact = 0; inexact < 2; inexact++) {
        Word status;
        WRITE_STATUS(inexact, fpsr, fpscr, fflags);
        READ_STATUS(status, fpsr, fpscr, fflags);
#if defined __x86_64__ || defined __i386__
        assert(status == 0);
#else
        assert(status == inexact);
#endif
    }
    macros_named_like_instructions();
    return 0;
}
