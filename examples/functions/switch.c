/* A context switch. It returns on another stack than it was called on, which no convention allows,
 * so abi(none) turns the checks off. It is for Linux: Windows preserves more registers. */
#include <stdint.h>

#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

/* Pushes what a callee must preserve, leaves the stack pointer in `*from`, and resumes `to`. The
 * return address is the last word of each frame. */
asm func void switch_stack(uintptr_t **from, uintptr_t *to) {
    [x86_64] abi(none)
        push rbx; push rbp; push r12; push r13; push r14; push r15
        mov [{from}], rsp
        mov rsp, {to}
        pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx
        ret
    [x86] abi(none)
        mov eax, {from}
        mov ecx, {to}
        push ebx; push ebp; push esi; push edi
        mov [eax], esp
        mov esp, ecx
        pop edi; pop esi; pop ebp; pop ebx
        ret
    [aarch64] abi(none)
        stp x29, x30, [sp, -16]!
        stp x19, x20, [sp, -144]!
        stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]; stp x25, x26, [sp, 48]
        stp x27, x28, [sp, 64]; stp d8, d9, [sp, 80]; stp d10, d11, [sp, 96]
        stp d12, d13, [sp, 112]; stp d14, d15, [sp, 128]
        mov x2, sp
        str x2, [{from}]
        mov sp, {to}
        ldp x21, x22, [sp, 16]; ldp x23, x24, [sp, 32]; ldp x25, x26, [sp, 48]
        ldp x27, x28, [sp, 64]; ldp d8, d9, [sp, 80]; ldp d10, d11, [sp, 96]
        ldp d12, d13, [sp, 112]; ldp d14, d15, [sp, 128]
        ldp x19, x20, [sp], 144
        ldp x29, x30, [sp], 16
        ret
    [thumb, arm] abi(none)
        push {r4-r12, lr}
        vpush {d8-d15}
        mov r2, sp
        str r2, [{from}]
        mov sp, {to}
        vpop {d8-d15}
        pop {r4-r12, pc}
    [riscv64] abi(none)
        addi sp, sp, -208
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11; sd s\\n, 8*\\n(sp); fsd fs\\n, 96+8*\\n(sp); .endr"
        sd ra, 200(sp)
        sd sp, 0({from})
        mv sp, {to}
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11; ld s\\n, 8*\\n(sp); fld fs\\n, 96+8*\\n(sp); .endr"
        ld ra, 200(sp)
        addi sp, sp, 208
        ret
    [else] unavailable "there is no context switch for this target"
}
