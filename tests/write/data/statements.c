/* Blocks in every position that a statement can have. The program prints "ok". */
#include <stdio.h>
#include <string.h>

#include "statements.h"
#include "statements.h"

#define ADD(x, step) asm {                              \
    [x86_64+adx] c { x += step; }                       \
    [x86_64, aarch64] c { x += step; /* a } comment */ } \
    [else] c { asm { [wasm32] [else] c { x += step; } } } \
}
#define LEAVE() asm { [else] c { break; } }
#define TWICE(statement) do { statement statement } while (0)
#define WRAPPED(x) do { asm { [else] c { (x)++; } }; } while (0)

static int failures;

#define EXPECT(condition) (void)((condition) || (++failures, printf("line %d\n", __LINE__)))

static int halve(int x)
{
    return x / 2;
}

/* Each name is used by one arm alone. */
static int pick(int first, int second)
{
    int result = 0;
    int spare = 7;
    asm {
        [wasm32] c { result = halve(second) + spare; if (result) goto out; }
        [else] c { result = first; }
    }
    result++;
out:
    return result;
}

static inline int never_emitted(int port)
{
    int value;
    asm {
        [craft] c { value = port; }
        [else] unavailable "no ports"
    }
    return value;
}

int main(void)
{
    int n = 0;
    if (n) asm { [else] c { n = 10; } } else n = 1;
    if (!n)
        asm { [else] c { n = 20; } };
    else
        n++;
    EXPECT(n == 2);
    if (n) ADD(n, 3) else ADD(n, 100);
    if (n) ADD(n, 1);
    if (n) WRAPPED(n); else n = 0;
    EXPECT(n == 7);
    TWICE(asm { [riscv32] c { n = 0; } // a comment
                [else] c { int a = 1, b = 1; n += a + b; } });
    EXPECT(n == 11 && __LINE__ == 65);
    for (; n < 20; n++)
        LEAVE();
    switch (n) {
    case 11:
        asm volatile
        {
            [else] c {
#ifdef NEVER
                asm { [else] c { n = 0; } }
#else
                n = __LINE__;
#endif
            }
        }
    }
    EXPECT(n == 76);
#ifdef NEVER
    asm { [else] }
#elif __LINE__ > 0
    EXPECT(__LINE__ == 85);
#endif
    EXPECT(__LINE__ == 87 && strstr(__FILE__, "statements.c"));
    EXPECT(pick(4, 0) == 5 && header_line() == 13);
    (void)sizeof never_emitted(0);
#line 500 "grammar.y"
    asm { [else] c { n = __LINE__; } }
    EXPECT(n == 500 && __LINE__ == 501 && !strcmp(__FILE__, "grammar.y"));
    return puts(failures ? "failed" : "ok") < 0;
}
