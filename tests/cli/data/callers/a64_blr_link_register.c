// unrepaired: wrong value
// The return address replaces a value in x30.
#include "caller.h"
#include <a64_blr_link_register.c>

static long triple(long value)
{
    return 3 * value;
}

CALLER int main(void)
{
    uint64_t kept = PATTERN;
    PLACE(kept, "x30");
    long result = invoke(triple, 14);
    PLACE(kept, "x30");
    return kept != PATTERN || result != 42;
}
