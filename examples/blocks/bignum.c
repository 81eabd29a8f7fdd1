/* The two things that a bignum library cannot say in C: a carry chain and a double-width product.
 * One arm serves both word sizes, as each operand's width comes from its type. */
#include "example.h"

typedef uintptr_t Limb;

/* Adds `count` limbs, at least one, to `sum`, and returns the carry. */
static inline Limb add_limbs(Limb *sum, const Limb *addend, size_t count)
{
    Limb carry;
    asm {
        [x86_64, x86]
            tmp limb : reg
            out carry : flag(c)
            clc
        next:
            mov {limb}, [{addend}]
            adc [{sum}], {limb}
            lea {addend}, [{addend} + {const sizeof(Limb)}]
            lea {sum}, [{sum} + {const sizeof(Limb)}]
            dec {count}
            jnz next
        [aarch64]
            tmp left : reg
            tmp right : reg
            out carry : flag(cs)
            cmn xzr, xzr
        next:
            ldr {left}, [{sum}]
            ldr {right}, [{addend}], #8
            adcs {left}, {left}, {right}
            str {left}, [{sum}], #8
            sub {count}, {count}, #1
            cbnz {count}, next
        [thumb]
            tmp left : reg
            tmp right : reg
            cmn {count}, #0
        next:
            ldr {left}, [{sum}]
            ldr {right}, [{addend}], #4
            adcs {left}, {left}, {right}
            str {left}, [{sum}], #4
            sub {count}, {count}, #1
            teq {count}, #0
            bne next
            adc {carry}, {count}, #0
        [else] c {
            carry = 0;
            for (size_t i = 0; i < count; i++) {
                bool first = __builtin_add_overflow(sum[i], addend[i], &sum[i]);
                carry = first | __builtin_add_overflow(sum[i], carry, &sum[i]);
            }
        }
    }
    return carry;
}

/* This block is pure: the compiler may move it, merge it with its like, or drop it. */
static inline Limb multiply_wide(Limb a, Limb b, Limb *upper)
{
    Limb low, high;
    asm {
        [x86_64]
            in a : "rax"
            out low : "rax"
            out high : "rdx"
            mul {b}
        [x86]
            in a : "eax"
            out low : "eax"
            out high : "edx"
            mul {b}
        [aarch64]          umulh {high}, {a}, {b}; mul {low}, {a}, {b}
        [thumb]            umull {low}, {high}, {a}, {b}
        [riscv64, riscv32] mulhu {high}, {a}, {b}; mul {low}, {a}, {b}
        [wasm32] c {
            low = a * b;
            high = (Limb)((uint64_t)a * b >> 32);
        }
    }
    *upper = high;
    return low;
}

/* Multiplies `number` in place, and returns the limb that did not fit. */
static inline Limb scale_limbs(Limb *number, size_t count, Limb factor)
{
    Limb carry = 0;
    for (size_t i = 0; i < count; i++) {
        Limb high;
        number[i] = multiply_wide(number[i], factor, &high) + carry;
        carry = high + (number[i] < carry);
    }
    return carry;
}

int main(void)
{
    const Limb most = UINTPTR_MAX;
    const Limb one[3] = {1, 0, 0};
    Limb number[3] = {most, most, 5};
    assert(!add_limbs(number, one, 3));
    assert(number[0] == 0 && number[1] == 0 && number[2] == 6);

    Limb doubled[3] = {most, most, most};
    Limb scaled[3] = {most, most, most};
    assert(add_limbs(doubled, scaled, 3));
    assert(scale_limbs(scaled, 3, 2) == 1);
    for (size_t i = 0; i < 3; i++)
        assert(doubled[i] == scaled[i]);

    Limb high;
    assert(multiply_wide(most, most, &high) == 1 && high == most - 1);
    return 0;
}
