// unrepaired: wrong value
// Two reads of the counter always differ, unless they have become one.
#include "caller.h"
#include <x64_rdtsc_merged.c>

static void enter_kernel(void)
{
    getppid();
}

CALLER int main(void)
{
    return time_call(enter_kernel) == 0;
}
