// unrepaired: crash
// Narrowing a value costs no instruction, so its top half is still there.
#include "caller.h"
#include <x64_narrow_index.c>

CALLER int main(void)
{
    static const uint8_t table[256] = {[5] = 42};
    uint64_t wide = 0x4000000000000005;
    HIDE(wide);
    return lookup(table, (uint32_t)wide) != 42;
}
