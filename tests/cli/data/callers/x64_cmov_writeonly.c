// unrepaired: wrong value
// The value that the move should leave alone is never loaded.
#include "caller.h"
#include <x64_cmov_writeonly.c>

CALLER int main(void)
{
    static volatile uint64_t choices[] = {PATTERN, ~PATTERN};
    int wrong = 0;
    for (uint32_t flag = 0; flag < 2; flag++)
        wrong |= pick(flag, choices[0], choices[1]) != choices[flag];
    return wrong;
}
