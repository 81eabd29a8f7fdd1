/* What may trap stays behind the test that guards it, even when a loop repeats it. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

static inline uint32_t guarded_divide(uint32_t dividend, uint32_t divisor)
{
    asm {
        [x86_64, x86] mov eax, {dividend}; xor edx, edx; div {divisor}; mov {dividend}, eax
        [else] c { dividend /= divisor; }
    }
    return dividend;
}

static inline Word guarded_load(const Word *address)
{
    Word value;
    asm {
        [x86_64, x86]    in cell = *address : mem; mov {value}, {cell}
        [aarch64, thumb] in cell = *address : mem; ldr {value}, {cell}
        [riscv64]        in cell = *address : mem; ld {value}, {cell}
    }
    return value;
}

/* Only some AMD processors of 2012 to 2015 have this instruction. */
static inline uint32_t guarded_extension(uint32_t bits)
{
    asm {
        [x86_64, x86] blcfill {bits}, {bits}
        [else] c { bits &= bits + 1; }
    }
    return bits;
}

#define SUM_IF(name, Type, call)                     \
    APART Word name(Type guard, const Word *weights) \
    {                                                \
        Word sum = 0;                                \
        for (; *weights; weights++)                  \
            sum += *weights * (guard ? call : 1);    \
        return sum;                                  \
    }

SUM_IF(sum_quotients, uint32_t, guarded_divide(100, guard))
SUM_IF(sum_loads, const Word *, guarded_load(guard))
SUM_IF(sum_extension, uint32_t, guarded_extension(7))

int main(void)
{
    static const Word weights[] = {2, 3, 0};
    const Word *unknown = (const Word *)opaque((Word)weights);
    assert(sum_quotients((uint32_t)opaque(0), unknown) == 5);
    assert(sum_quotients((uint32_t)opaque(7), unknown) == 5 * 14);
    assert(sum_loads((const Word *)opaque(0), unknown) == 5);
    assert(sum_loads(unknown, unknown) == 10);
    assert(sum_extension((uint32_t)opaque(0), unknown) == 5);
    return 0;
}
