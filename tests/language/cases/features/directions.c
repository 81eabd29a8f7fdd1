/* Direction, early clobber, clobbers and flags are inferred. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

APART Word written_early(Word a, Word b)
{
    Word result;
    asm {
        [x86_64, x86]             mov {result}, 100; sub {result}, {a}; sub {result}, {b}
        [aarch64, thumb]          mov {result}, #100
                                  sub {result}, {result}, {a}; sub {result}, {result}, {b}
        [riscv64]                 li {result}, 100
                                  sub {result}, {result}, {a}; sub {result}, {result}, {b}
    }
    return result;
}

/* The compiler would gladly keep both in one register. */
APART Word equal_values(Word a)
{
    Word sum = a;
    asm {
        [x86_64, x86]             add {sum}, {a}; add {sum}, {a}
        [aarch64, thumb, riscv64] add {sum}, {sum}, {a}; add {sum}, {sum}, {a}
    }
    return sum;
}

APART Word written_if(Word wanted, Word old)
{
    Word result = old + 1;
    asm {
        [x86_64, x86] test {wanted}, {wanted}; cmovnz {result}, {wanted}
        [aarch64]     cbz {wanted}, kept; mov {result}, {wanted}; kept:
        [thumb]       cmp {wanted}, #0; it ne; movne {result}, {wanted}
        [riscv64]     beqz {wanted}, kept; mv {result}, {wanted}; kept:
    }
    return result;
}

APART uint32_t written_in_part(uint32_t old)
{
    uint32_t result = old + 1;
    asm {
        [x86_64, x86] mov {result:w}, 0x1234
        [aarch64]     movk {result}, #0x1234
        [thumb]       movw r3, #0x1234; bfi {result}, r3, #0, #16
        [else] c { result = (result & 0xffff0000) | 0x1234; }
    }
    return result;
}

/* The comparison is wanted both before the block and after it. */
APART Word flags_around(Word a, Word b, Word c)
{
    Word chosen = a < b ? c : b;
    asm {
        [x86_64, x86]    add {chosen}, 1
        [aarch64, thumb] adds {chosen}, {chosen}, #1
        [riscv64]        addi {chosen}, {chosen}, 1
    }
    return a < b ? chosen : c;
}

APART Word implicit_operands(Word count)
{
    Word value = 1;
    HOLD_EVERY_REGISTER;
    asm {
        [x86_64, x86] in bits = (uint8_t)count : "cl"; shl {value}, cl
        [aarch64, thumb] lsl {value}, {value}, {count}
        [riscv64] sll {value}, {value}, {count}
    }
    CHECK_EVERY_REGISTER;
    return value;
}

int main(void)
{
    assert(written_early(opaque(3), opaque(4)) == 93);
    assert(equal_values(opaque(5)) == 15);
    assert(written_if(opaque(0), opaque(8)) == 9 && written_if(opaque(4), opaque(8)) == 4);
    assert(written_in_part((uint32_t)opaque(0xabcd0000)) == 0xabcd1234);
    assert(flags_around(opaque(1), opaque(2), opaque(7)) == 8);
    assert(flags_around(opaque(2), opaque(1), opaque(7)) == 7);
    assert(implicit_operands(opaque(4)) == 16);
    return 0;
}
