#include <inlay/jit.h>
#include <stdio.h>

#ifndef STEP
#define STEP 7
#endif

struct limits {
    long bottom, top;
};

int main(void)
{
    long step = STEP;
// EXAMPLE
    if (!code)
        return 1;
    long (*climb)(long, const struct limits *) = (long (*)(long, const struct limits *))code;
    return climb(1, &(struct limits){0, 20}) != 22;
}
