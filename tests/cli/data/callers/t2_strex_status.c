// A status in the value's register is unpredictable, which qemu does not show.
#include "caller.h"
#include <t2_strex_status.c>

CALLER int main(void)
{
    static uint32_t word = 41;
    return increment(&word) != 42 || word != 42;
}
