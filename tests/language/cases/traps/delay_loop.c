/* A loop runs though its output is unused. This one never ends, until a signal comes. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

static void still_spinning(int number)
{
    _exit(number != SIGVTALRM);
}

int main(void)
{
    const struct itimerval soon = {{0, 0}, {0, 10000}};
    signal(SIGVTALRM, still_spinning);
    setitimer(ITIMER_VIRTUAL, &soon, NULL);
    Word odd = opaque(1);
    asm {
        [x86_64, x86]    again: sub {odd}, 2; jnz again
        [aarch64]        again: subs {odd}, {odd}, #2; b.ne again
        [thumb]          again: subs {odd}, {odd}, #2; bne again
        [riscv64]        again: addi {odd}, {odd}, -2; bnez {odd}, again
    }
    return 1;
}
