/* A block may call C. The stack is aligned for it, and what the callee destroys is known. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

#ifdef __cplusplus
extern "C"
#endif
__attribute__((noinline, used)) Word called_from_a_block(void);

static Word seen_by_callee;

Word called_from_a_block(void)
{
#ifdef __arm__
    __attribute__((aligned(8))) char local;
    assert(opaque((Word)&local) % 8 == 0);
#else
    __attribute__((aligned(16))) char local;
    assert(opaque((Word)&local) % 16 == 0);
#endif
    HOLD_EVERY_REGISTER;
    CHECK_EVERY_REGISTER;
    return ++seen_by_callee;
}

APART Word call_by_pointer(Word (*function)(void), Word extra)
{
    Word result;
    HOLD_EVERY_REGISTER;
    seen_by_callee = 40;
    asm {
        [x86_64]  call {function}; lea {result}, [rax + {extra}]
        [x86]     call {function}; lea {result}, [eax + {extra}]
        [aarch64] blr {function}; add {result}, x0, {extra}
        [thumb]   blx {function}; add {result}, r0, {extra}
        [riscv64] jalr {function}; add {result}, a0, {extra}
    }
    CHECK_EVERY_REGISTER;
    return result + seen_by_callee;
}

/* To the compiler this is a leaf, with a red zone and no reason to align its stack. */
APART Word call_by_name(void)
{
    volatile Word local = 1000;
    Word result;
    asm {
        [x86_64]  out result : "rax"; call called_from_a_block
        [x86]     out result : "eax"; call called_from_a_block
        [aarch64] out result : "x0"; bl called_from_a_block
        [thumb]   out result : "r0"; bl called_from_a_block
        [riscv64] out result : "a0"; call called_from_a_block
    }
    return result + local;
}

APART Word subtract(Word a, Word b)
{
    char local __attribute__((aligned(2 * sizeof(Word))));
    assert(opaque((Word)&local) % (2 * sizeof(Word)) == 0);
    return a - b;
}

APART Word call_with_arguments(Word a, Word b)
{
    Word (*function)(Word, Word) = subtract;
    asm {
        [x86_64]  mov rdi, {b}; mov rsi, {a}; call {function}; mov {a}, rax
        [x86]     push {a}; push {b}; call {function}; add esp, 8; mov {a}, eax
        [aarch64] mov x0, {b}; mov x1, {a}; blr {function}; mov {a}, x0
        [thumb]   mov r0, {b}; mov r1, {a}; blx {function}; mov {a}, r0
        [riscv64] mv a0, {b}; mv a1, {a}; jalr {function}; mv {a}, a0
    }
    return a;
}

int main(void)
{
    assert(call_by_pointer(called_from_a_block, opaque(100)) == 182);
    assert(call_by_name() == 1042);
    assert(call_with_arguments(opaque(3), opaque(10)) == 7);
    return 0;
}
