/* A whole program for a Cortex-M3: a vector table, boot code and an exception handler. It prints
 * and exits through semihosting, so it needs QEMU or a debugger. */
#include <stdint.h>

#pragma inlay targets(thumb)

enum {
    WRITE_STRING = 0x04,
    EXIT = 0x18,
    APPLICATION_EXIT = 0x20026,
    STACK_TOP = 0x20008000,
    VECTOR_SUPERVISOR_CALL = 11,
};

static asm func void semihost(uint32_t operation, uintptr_t argument) {
    [thumb]
        bkpt 0xab
        bx lr
}

static void greet(void)
{
    semihost(WRITE_STRING, (uintptr_t) "hello from the handler\n");
}

/* The hardware has saved r0-r3 and r12, and lr holds the way back. */
static asm func void on_supervisor_call(void) {
    [thumb] abi(interrupt)
        push {r4, lr}
        bl greet
        pop {r4, pc}
}

asm func __attribute__((noreturn)) void reset(void) {
    [thumb] abi(none)
        svc 0
        movs r0, {const EXIT}
        ldr r1, ={const APPLICATION_EXIT}
        bl semihost
    hang:
        b hang
}

__attribute__((section(".vectors"), used)) static void (*const vectors[16])(void) = {
    (void (*)(void))STACK_TOP,
    reset,
    [VECTOR_SUPERVISOR_CALL] = on_supervisor_call,
};
