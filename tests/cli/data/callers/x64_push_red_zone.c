// unrepaired: wrong value
// A leaf function has its array where the push lands.
#include "caller.h"
#include <x64_push_red_zone.c>

#include <cpuid.h>

static CALLER uint64_t vendor_plus_locals(void)
{
    volatile uint64_t locals[5] = {1, 2, 3, 4, 5};
    uint64_t sum = cpuid_ebx(0);
    for (int i = 0; i < 5; i++)
        sum += locals[i];
    return sum;
}

int main(void)
{
    unsigned vendor = 0;
    __get_cpuid_max(0, &vendor);
    return vendor_plus_locals() != vendor + 15ul;
}
