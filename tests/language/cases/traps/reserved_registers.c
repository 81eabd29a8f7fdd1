/* A block may use the frame, base, link and platform registers, in any function. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

#define SCRIBBLE(value)                                                                   \
    asm {                                                                                 \
        [x86_64]  mov rbp, {value}; lea rbx, [rbp + 1]; add {value}, rbx;                 \
        [x86]     mov ebp, {value}; lea esi, [ebp + 1]; mov ebx, esi; add {value}, ebx;   \
        [aarch64] mov x29, {value}; add x19, x29, 1; mov x18, x19; mov x30, x18;          \
                  add {value}, {value}, x30;                                              \
        [thumb]   mov r7, {value}; add r6, r7, 1; mov r11, r6; mov r9, r11; mov lr, r9;   \
                  add {value}, {value}, lr;                                               \
        [riscv64] mv s0, {value}; addi s1, s0, 1; mv gp, s1; mv tp, gp; mv ra, tp;        \
                  add {value}, {value}, ra;                                               \
    }

#define PIN(value)                                                                        \
    asm {                                                                                 \
        [x86_64]  in a = value : "rbp"; out b = value : "rbx"; lea rbx, [rbp + rbp + 1];  \
        [x86]     in a = value : "ebp"; out b = value : "esi"; lea esi, [ebp + ebp + 1];  \
        [aarch64] in a = value : "x29"; out b = value : "x19";                            \
                  add x19, x29, x29; add x19, x19, 1;                                     \
        [thumb]   in a = value : "r7"; out b = value : "r6";                              \
                  add r6, r7, r7; add r6, r6, 1;                                          \
        [riscv64] in a = value : "s0"; out b = value : "s1";                              \
                  add s1, s0, s0; addi s1, s1, 1;                                         \
    }

/* A frame pointer is needed for the array, and a base pointer for the alignment as well. */
#define IN_EACH_KIND_OF_FRAME(name, block)           \
    APART Word name##_plain(Word value)              \
    {                                                \
        HOLD_EVERY_REGISTER;                         \
        block(value);                                \
        CHECK_EVERY_REGISTER;                        \
        return value;                                \
    }                                                \
    APART Word name##_array(Word value)              \
    {                                                \
        volatile Word array[value];                  \
        array[3] = 0;                                \
        block(value);                                \
        return value + array[3];                     \
    }                                                \
    APART Word name##_aligned(Word value)            \
    {                                                \
        volatile Word array[value];                  \
        _Alignas(128) volatile Word aligned = 5;     \
        opaque((Word)&aligned);                      \
        array[3] = 5;                                \
        HOLD_EVERY_REGISTER;                         \
        block(value);                                \
        CHECK_EVERY_REGISTER;                        \
        return value + array[3] - aligned;           \
    }

IN_EACH_KIND_OF_FRAME(scribble, SCRIBBLE)
IN_EACH_KIND_OF_FRAME(pin, PIN)

#ifdef __riscv
APART Word swap_thread_pointer(Word next)
{
    Word previous;
    asm {
        [riscv64] mv {previous}, tp; mv tp, {next}; sets "tp"
        [else] unavailable "RISC-V only"
    }
    return previous;
}
#endif

int main(void)
{
    static _Thread_local volatile Word per_thread = 9;
    assert(scribble_plain(opaque(20)) == 41);
    assert(scribble_array(opaque(20)) == 41);
    assert(scribble_aligned(opaque(20)) == 41);
    assert(pin_plain(opaque(20)) == 41);
    assert(pin_array(opaque(20)) == 41);
    assert(pin_aligned(opaque(20)) == 41);
#ifdef __riscv
    assert(swap_thread_pointer(swap_thread_pointer(64)) == 64);
#endif
    assert(per_thread == 9);
    return 0;
}
