/* A function that reads a static table and calls a static function, in position-independent code.
 * No C names either of them, so it is inlay that keeps them alive. */
#include <stdint.h>

static const int32_t primes[] = {2, 3, 5, 7, 11, 13};

static int32_t square(int32_t value)
{
    return value * value;
}

/* square(primes[index]) + extra */
asm func int32_t prime_squared(uintptr_t index, int32_t extra) {
    [x86_64]
        push rbx
        sub rsp, 32             /* what a callee on Windows may use */
        mov ebx, {extra}
        lea rax, [rip + primes]
        mov {index:d}, [rax + {index}*4]
        call square
        add eax, ebx
        add rsp, 32
        pop rbx
        ret
    [x86]
        call here
    here:
        pop eax
        add eax, offset _GLOBAL_OFFSET_TABLE_ + 1
        mov ecx, {index}
        sub esp, 8
        push dword [eax + ecx*4 + primes@GOTOFF]
        call square
        add eax, {extra}
        add esp, 12
        ret
    [aarch64]
        stp x19, x30, [sp, -16]!
        mov w19, {extra}
        adr x2, primes
        ldr w0, [x2, {index}, lsl 2]
        bl square
        add w0, w0, w19
        ldp x19, x30, [sp], 16
        ret
    [thumb, arm]
        push {r4, lr}
        mov r4, {extra}
        adr r2, distance
        ldr r3, [r2]
        add r2, r3
        ldr r0, [r2, {index}, lsl 2]
        bl square
        add r0, r4
        pop {r4, pc}
        .balign 4
    distance:
        .word primes - .
    [riscv64, riscv32]
        addi sp, sp, -16
        ".if {const sizeof(void *)} == 8; sd ra, 8(sp); .else; sw ra, 8(sp); .endif"
        sw {extra}, 0(sp)
        lla t0, primes
        slli t1, {index}, 2
        add t0, t0, t1
        lw a0, 0(t0)
        call square
        lw t0, 0(sp)
        add a0, a0, t0
        ".if {const sizeof(void *)} == 8; ld ra, 8(sp); .else; lw ra, 8(sp); .endif"
        addi sp, sp, 16
        ret
    [else] c { return square(primes[index]) + extra; }
}
