/* Exactly one arm is compiled: the first that matches. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

static uint32_t which_arm(void)
{
    uint32_t number;
    asm {
        [x86_64+avx512f, x86+avx512f] mov {number}, 1
        [x86_64+sse2, x86+sse2]       mov {number}, 2
        [x86_64, x86]                 mov {number}, 3
        [aarch64+lse]                 mov {number}, 4
        [thumb+neon, aarch64]         mov {number}, 5
        [thumb]                       mov {number}, 6
        [riscv64+zbb]                 li {number}, 7
        [else] c { number = 8; }
    }
    return number;
}

/* A C arm is in the function: it may hold commas, braces and jumps. */
static int plain_c(int limit)
{
    int total = 0;
    for (int i = 0;; i++)
        asm {
            [else] c {
                int pair[] = {i, '}'}, extra = 1;
                if (i == limit)
                    break;
                total += pair[0] + extra;
            }
        }
    return total;
}

static inline Word never_emitted(void)
{
    asm { [else] unavailable "no build may emit this" }
    return 0;
}

int main(void)
{
#if defined __x86_64__ || defined __i386__
    assert(which_arm() == 2);
#elif defined __riscv
    assert(which_arm() == 8);
#else
    assert(which_arm() == 5);
#endif
    assert(plain_c(3) == 6);
    if (0)
        never_emitted();
    return 0;
}
