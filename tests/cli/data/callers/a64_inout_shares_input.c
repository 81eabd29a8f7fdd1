// unrepaired: wrong value
// Equal values share a register, and nine times becomes sixteen times.
#include "caller.h"
#include <a64_inout_shares_input.c>

CALLER int main(void)
{
    uint64_t value = 5;
    HIDE(value);
    return times_nine(value) != 45;
}
