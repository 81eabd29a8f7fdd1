// unrepaired: wrong value
// The processor's number replaces a value in rcx.
#include "caller.h"
#include <x64_rdtscp_ecx.c>

CALLER int main(void)
{
    uint64_t kept = PATTERN;
    PLACE(kept, "rcx");
    uint64_t now = ticks();
    PLACE(kept, "rcx");
    return kept != PATTERN || now == 0;
}
