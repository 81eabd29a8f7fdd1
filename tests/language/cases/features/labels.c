/* Labels are private to each copy of a body; directives and comments are allowed. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

__attribute__((always_inline)) static inline Word triangle(Word count)
{
    Word sum = 0;
    asm {
        [x86_64, x86]
        main: /* the name of a function, which it does not touch */
            add {sum}, {count}  // a comment; with a } in it
            DEC {count}
            Jnz main
        [aarch64] main: add {sum}, {sum}, {count}; SUBS {count}, {count}, 1; B.NE main
        [thumb]   main: add {sum}, {sum}, {count}; SUBS {count}, {count}, 1; BNE main
        [riscv64] main: add {sum}, {sum}, {count}; ADDI {count}, {count}, -1; BNEZ {count}, main
    }
    return sum;
}

static Word numbered_labels(Word value)
{
    asm {
        [x86_64, x86]    jmp 1f; 2: add {value}, 1; jmp 1f; 1: jmp 3f; 3: add {value}, 2
        [aarch64, thumb] b 1f; add {value}, {value}, 1; 1: b 1f; 1: add {value}, {value}, 2
        [riscv64]        j 1f; addi {value}, {value}, 1; 1: j 1f; 1: addi {value}, {value}, 2
    }
    return value;
}

static Word repeated(Word value)
{
    asm {
        [x86_64, x86]
            .rept 3
            add {value}, {value}
            .endr
        [aarch64, thumb, riscv64]
            .rept 3
            add {value}, {value}, {value}
            .endr
    }
    return value;
}

__attribute__((always_inline)) static inline uint32_t embedded_data(void)
{
    uint32_t value;
    asm {
        [x86_64]  mov {value}, [rip + datum]; jmp over; datum: .long 0x11223344; over:
        [aarch64] ldr {value}, datum; b over; datum: .long 0x11223344; over:
        [thumb]   ldr {value}, datum; b over; .balign 4; datum: .long 0x11223344; over:
        [riscv64] lla t0, datum; lw {value}, 0(t0); j over; datum: .long 0x11223344; over:
        [else] c { value = 0x11223344; }
    }
    return value;
}

int main(void)
{
    Word total = triangle(opaque(4)) + triangle(opaque(3));
    for (Word count = 1; count < 4; count++)
        total += triangle(count);
    assert(total == 10 + 6 + 1 + 3 + 6);
    assert(numbered_labels(opaque(5)) == 7);
    assert(repeated(opaque(5)) == 40);
    assert(embedded_data() == 0x11223344 && embedded_data() == 0x11223344);
    return 0;
}
