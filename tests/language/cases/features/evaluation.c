/* Each expression is evaluated once, in the order that it is written. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

static Word trail;

/* A call destroys the argument registers, in which other operands are to be pinned. */
APART Word step(Word digit)
{
    trail = trail * 10 + digit;
    return digit;
}

int main(void)
{
    Word cells[6] = {0, 0, 0, 30, 0, 500};
    asm {
        [x86_64, x86]
            in a = step(1) : reg
            out b = cells[step(2)] : reg
            inout c = cells[step(3)] : reg
            in d = step(4) : reg|const
            in e = cells[step(5)] : mem
            mov {b}, {e}; add {c}, {a}; add {c}, {d}
        [aarch64, thumb]
            in a = step(1) : reg
            out b = cells[step(2)] : reg
            inout c = cells[step(3)] : reg
            in d = step(4) : reg|const
            in e = cells[step(5)] : mem
            ldr {b}, {e}; add {c}, {c}, {a}; add {c}, {c}, {d}
        [riscv64]
            in a = step(1) : reg
            out b = cells[step(2)] : reg
            inout c = cells[step(3)] : reg
            in d = step(4) : reg|const
            in e = cells[step(5)] : mem
            ld {b}, {e}; add {c}, {c}, {a}; add {c}, {c}, {d}
    }
    assert(trail == 12345 && cells[2] == 500 && cells[3] == 35);

    Word *next = cells;
    trail = 0;
    asm {
        [x86_64]  in a = step(7) : "rdi"; in b = step(2) : "rsi"; out c = *next++ : "rax"
                  mov rax, rdi; sub rax, rsi
        [x86]     in a = step(7) : "ecx"; in b = step(2) : "edx"; out c = *next++ : "eax"
                  mov eax, ecx; sub eax, edx
        [aarch64] in a = step(7) : "x0"; in b = step(2) : "x1"; out c = *next++ : "x0"
                  sub x0, x0, x1
        [thumb]   in a = step(7) : "r0"; in b = step(2) : "r1"; out c = *next++ : "r0"
                  sub r0, r0, r1
        [riscv64] in a = step(7) : "a0"; in b = step(2) : "a1"; out c = *next++ : "a0"
                  sub a0, a0, a1
    }
    assert(trail == 72 && cells[0] == 5 && next == cells + 1);

    /* An operand's name does not hide the variable of that name from the expressions. */
    Word a = opaque(9), b = opaque(4), result;
    asm {
        [x86_64, x86]
            in a = b : reg; in b = a : reg; mov {result}, {b}; sub {result}, {a}
        [aarch64, thumb, riscv64]
            in a = b : reg; in b = a : reg; sub {result}, {b}, {a}
    }
    assert(result == 5);
    return 0;
}
