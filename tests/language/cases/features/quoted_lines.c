/* Quoted lines are in the syntax of the system assembler, and need few escapes. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

APART Word quoted(Word value)
{
    HOLD_EVERY_REGISTER;
    asm {
        [x86_64]  "movq $5, %rcx" ; "leaq 1({value},%rcx,2), {value}"
        [x86]     "movl $5, %ecx" ; "leal 1({value},%ecx,2), {value}"
        [aarch64] "mov x9, #11" ; "add {value}, {value}, x9"
        [thumb]   "mov r4, #11" ; "push {{r4, r5}}" ; "pop {{r2, r3}}" ; "add {value}, r2"
        [riscv64] "lui t0, %hi(11)" ; "addi t0, t0, %lo(11)" ; "add {value}, {value}, t0"
    }
    CHECK_EVERY_REGISTER;
    return value;
}

static Word mixed_with_bare(Word count)
{
    Word sum = 0;
    asm {
        [x86_64, x86]
        again:
            "add {count}, {sum}"
            sub {count}, 1
            "jnz again"
        [aarch64]
            "again: add {sum}, {sum}, {count}\n\tsubs {count}, {count}, #1"
            b.ne again
        [thumb]
            "again: add {sum}, {sum}, {count}\n\tsubs {count}, {count}, #1"
            bne again
        [riscv64]
            "again: add {sum}, {sum}, {count}; addi {count}, {count}, -1"
            bnez {count}, again
    }
    return sum;
}

/* Each of these characters means something in a GNU template. */
static const char *special_characters(void)
{
    const char *text;
    asm {
        [x86_64]  lea {text}, [rip + start]; jmp over
                  start: ".asciz \"%0 %% %= $1 {{a|b}} \\\\\""; over:
        [aarch64] adr {text}, start; b over
                  start: ".asciz \"%0 %% %= $1 {{a|b}} \\\\\""; .balign 4; over:
        [thumb]   adr {text}, start; b over; .balign 4
                  start: ".asciz \"%0 %% %= $1 {{a|b}} \\\\\""; .balign 2; over:
        [riscv64] lla {text}, start; j over
                  start: ".asciz \"%0 %% %= $1 {{a|b}} \\\\\""; over:
        [else] c { text = "%0 %% %= $1 {a|b} \\"; }
    }
    return text;
}

int main(void)
{
    assert(quoted(opaque(100)) == 111);
    assert(mixed_with_bare(opaque(4)) == 10);
    assert(__builtin_strcmp(special_characters(), "%0 %% %= $1 {a|b} \\") == 0);
    return 0;
}
