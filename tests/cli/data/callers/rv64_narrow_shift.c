// unrepaired: wrong value
// A 32-bit value is held sign-extended, even when it is unsigned.
#include "caller.h"
#include <rv64_narrow_shift.c>

CALLER int main(void)
{
    static volatile int32_t address = INT32_MIN;
    return page_of((uint32_t)address) != 0x80000;
}
