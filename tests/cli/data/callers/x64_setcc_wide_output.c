// unrepaired: wrong value
// The output takes the register of an input, and keeps three of its bytes.
#include "caller.h"
#include <x64_setcc_wide_output.c>

CALLER int main(void)
{
    static volatile uint64_t low = PATTERN, high = ~PATTERN;
    return is_below(low, high) != 1 || is_below(high, low) != 0;
}
