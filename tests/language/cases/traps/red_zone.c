/* A block that uses the stack spares what a leaf function keeps below it. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

APART Word push_in_a_leaf(Word value)
{
    volatile Word locals[4] = {1, 2, 3, 4};
    Word copy;
    asm {
        [x86_64, x86]
            push {value}; push {value}; push {value}; push {value}
            pop {copy}; pop {copy}; pop {copy}; pop {copy}
        [aarch64] stp {value}, {value}, [sp, #-16]!; ldr {copy}, [sp], #16
        [thumb]   mov r3, {value}; push {r3, lr}; pop {r2, lr}; mov {copy}, r2
        [riscv64] addi sp, sp, -16; sd {value}, 8(sp); ld {copy}, 8(sp); addi sp, sp, 16
    }
    return copy + locals[0] + locals[1] + locals[2] + locals[3];
}

APART Word subroutine_in_a_leaf(Word value)
{
    volatile Word local = 10;
    asm {
        [x86_64, x86] call twice; jmp done; twice: add {value}, {value}; ret; done:
        [aarch64]     bl twice; b done; twice: add {value}, {value}, {value}; ret; done:
        [thumb]       bl twice; b done; twice: add {value}, {value}, {value}; bx lr; done:
        [riscv64]     jal twice; j done; twice: add {value}, {value}, {value}; ret; done:
    }
    return value + local;
}

/* The compiler would address `local` from the stack pointer, which has moved. */
APART Word local_while_pushed(Word value)
{
    Word local = value + 1;
    Word copy;
    asm {
        [x86_64, x86] in local : mem; push 0; mov {copy}, {local}; pop {value}
        [aarch64]     in local : mem; str xzr, [sp, #-16]!; ldr {copy}, {local}; add sp, sp, #16
        [thumb]       in local : mem; sub sp, sp, #8; ldr {copy}, {local}; add sp, sp, #8
        [riscv64]     in local : mem; addi sp, sp, -16; ld {copy}, {local}; addi sp, sp, 16
    }
    return copy;
}

/* The stack pointer is put back on the way to the label too, and the flags survive that. */
APART Word leave_after_a_push(Word value)
{
    volatile Word local = 10;
    asm {
        [x86_64, x86] push {value}; pop {value}; cmp {value}, 3; je {goto three}
        [else] c { if (value == 3) goto three; }
    }
    return local;
three:
    return local + 3;
}

int main(void)
{
    assert(push_in_a_leaf(opaque(100)) == 110);
    assert(subroutine_in_a_leaf(opaque(100)) == 210);
    assert(local_while_pushed(opaque(100)) == 101);
    assert(leave_after_a_push(opaque(3)) == 13 && leave_after_a_push(opaque(4)) == 10);
    return 0;
}
