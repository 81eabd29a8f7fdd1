/* A block that never falls through ends a function that never returns. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

#include <signal.h>
#include <unistd.h>

__attribute__((noreturn)) APART void stop(void)
{
    asm {
        [x86_64, x86]    ud2
        [aarch64, thumb] udf #0
        [riscv64]        unimp
    }
}

__attribute__((noreturn, unused)) APART void hang(void)
{
    asm {
        [x86_64, x86]    forever: pause; jmp forever
        [aarch64, thumb] forever: wfe; b forever
        [riscv64]        forever: j forever
    }
}

/* No `return` is missing here. */
APART int always_jumps(void)
{
    goto start;
finish:
    return 5;
start:
    asm {
        [x86_64, x86]    jmp {goto finish}
        [aarch64, thumb] b {goto finish}
        [riscv64]        j {goto finish}
    }
}

static int stored_before_the_end;

static void stopped(int number)
{
    _exit(number != SIGILL || stored_before_the_end != 5);
}

int main(void)
{
    signal(SIGILL, stopped);
    *(volatile int *)&stored_before_the_end = always_jumps();
    stop();
}
