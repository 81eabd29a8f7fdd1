/* Constants: in braces, declared, and as a choice with a register. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

typedef struct Record {
    Word first, second;
} Record;

enum { SHIFT = 3 };
#define TWELVE (SHIFT * 4)

static Word constants_in_braces(const Record *record)
{
    Word value;
    asm {
        [x86_64, x86]
            mov {value}, [{record} + {const offsetof(Record, second)}]
            shl {value}, {const SHIFT}
            add {value}, {const -TWELVE}
        [aarch64, thumb]
            ldr {value}, [{record}, #{const offsetof(Record, second)}]
            lsl {value}, {value}, {const SHIFT}
            sub {value}, {value}, #{const TWELVE}
        [riscv64]
            ld {value}, {const offsetof(Record, second)}({record})
            slli {value}, {value}, {const SHIFT}
            addi {value}, {value}, {const -TWELVE}
    }
    return value;
}

static Word declared_constant(Word value)
{
    asm {
        [x86_64, x86]    in step = SHIFT > 2 ? 5 : 6 : const; add {value}, {step} * 2 + 1
        [aarch64, thumb] in step = SHIFT > 2 ? 5 : 6 : const; add {value}, {value}, {step} * 2 + 1
        [riscv64]        in step = SHIFT > 2 ? 5 : 6 : const; addi {value}, {value}, {step} * 2 + 1
    }
    return value;
}

#define ADD_EITHER(sum, amount)                                                          \
    asm {                                                                                \
        [x86_64, x86] in step = (Word)(amount) : reg|const; add {sum}, {step};           \
        [aarch64, thumb, riscv64]                                                        \
                      in step = (Word)(amount) : reg|const; add {sum}, {sum}, {step};    \
    }

int main(void)
{
    const Record record = {1, opaque(10)};
    assert(constants_in_braces(&record) == 68);
    assert(declared_constant(opaque(100)) == 111);

    /* The last two fit in no instruction, so they have to go in a register. */
    Word total = opaque(0);
    ADD_EITHER(total, 7);
    ADD_EITHER(total, opaque(30));
    ADD_EITHER(total, -2);
    ADD_EITHER(total, 0x12345);
    ADD_EITHER(total, 0x123456789abcdef);
    assert(total == (Word)(35 + 0x12345 + 0x123456789abcdef));
    return 0;
}
