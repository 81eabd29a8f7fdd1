// unrepaired: wrong value
// A leaf function has its array where the temporary is parked.
#include "caller.h"
#include <x64_spill_below_rsp.c>

CALLER int main(void)
{
    volatile uint64_t locals[5] = {1, 2, 3, 4, 5};
    uint64_t sum = difference_of_squares(10, 6);
    for (int i = 0; i < 5; i++)
        sum += locals[i];
    return sum != 64 + 15;
}
