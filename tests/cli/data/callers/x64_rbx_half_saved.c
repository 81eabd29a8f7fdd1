// unrepaired: wrong value
// A value in rbx loses its top half.
#include "caller.h"
#include <x64_rbx_half_saved.c>

#include <cpuid.h>

CALLER int main(void)
{
    uint64_t kept = PATTERN;
    PLACE(kept, "rbx");
    uint32_t word = vendor_word();
    PLACE(kept, "rbx");
    unsigned vendor = 0;
    __get_cpuid_max(0, &vendor);
    return kept != PATTERN || word != vendor;
}
