/* The words of the language are ordinary names elsewhere, and any name can be an operand. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

static Word func(Word in, Word out, Word inout)
{
    Word tmp = 1, reg = 2, clobbers = 3, unavailable = 4, abi = 5, emit = 6, c = 7;
    Word rax = 8, x0 = 9, a0 = 10, byte = 11;
    asm {
        [x86_64, x86]             add {out}, {in}; add {out}, {inout}
        [aarch64, thumb, riscv64] add {out}, {out}, {in}; add {out}, {out}, {inout}
    }
    asm {
        [x86_64, x86]             add {tmp}, {rax}; add {tmp}, {byte}; add {tmp}, {c}
        [aarch64, thumb, riscv64] add {tmp}, {tmp}, {rax}; add {tmp}, {tmp}, {byte}
                                  add {tmp}, {tmp}, {c}
    }
    asm {
        [x86_64, x86]             add {x0}, {a0}
        [aarch64, thumb, riscv64] add {x0}, {x0}, {a0}
    }
    return out + tmp + reg + clobbers + unavailable + abi + emit + x0;
}

int main(void)
{
    /* asm { not a block } */
    const char *text = "asm { [x86_64] nop }";
    Word kept = opaque(3);
    __asm__("" : "+r"(kept));
    assert(func(opaque(100), 200, 300) == 600 + 27 + 20 + 19);
    assert(kept == 3 && __builtin_strlen(text) == 20);

    int before = __LINE__;
    asm {
        [x86_64, x86, aarch64, thumb, riscv64]
            nop
    }
    assert(__LINE__ == before + 5);
    return 0;
}
