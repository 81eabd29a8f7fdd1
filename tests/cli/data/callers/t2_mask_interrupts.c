// In user mode cpsid and cpsie do nothing.
#include "caller.h"
#include <t2_mask_interrupts.c>

CALLER int main(void)
{
    uint32_t count = 41;
    bump(&count);
    return count != 42;
}
