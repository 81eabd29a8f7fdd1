/* Asks the processor what it has, and only then uses it. `popcnt` is outside the build's baseline,
 * so the compiler is not allowed to hoist it above the test. */
#include "example.h"

typedef struct Leaf {
    uint32_t a, b, c, d;
} Leaf;

static inline Leaf cpuid(uint32_t number, uint32_t subleaf)
{
    Leaf leaf;
    asm {
        [x86_64, x86]
            in number : "eax"
            in subleaf : "ecx"
            out a = leaf.a : "eax"
            out b = leaf.b : "ebx"
            out c = leaf.c : "ecx"
            out d = leaf.d : "edx"
            cpuid
        [else] c { leaf.a = leaf.b = leaf.c = leaf.d = 0; }
    }
    return leaf;
}

static inline bool has_popcnt(void)
{
    enum { FEATURES = 1, POPCNT = 1 << 23 };
    return cpuid(0, 0).a >= FEATURES && cpuid(FEATURES, 0).c & POPCNT;
}

static inline uint32_t count_by_instruction(uint32_t bits)
{
    uint32_t count;
    asm {
        [x86_64, x86] popcnt {count}, {bits}
        [else] c { __builtin_trap(); }
    }
    return count;
}

static inline uint32_t count_ones(uint32_t bits, bool may_use_popcnt)
{
    if (may_use_popcnt)
        return count_by_instruction(bits);
    uint32_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

int main(void)
{
#if defined __x86_64__ || defined __i386__
    assert(has_popcnt() == (__builtin_cpu_supports("popcnt") != 0));
    assert((cpuid(0, 0).b == 0x756e6547 /* "Genu" */) == (__builtin_cpu_is("intel") != 0));
#endif
    assert(count_ones(0, has_popcnt()) == 0);
    assert(count_ones(0xf00d0001, has_popcnt()) == 8);
    return 0;
}
