// unrepaired: no build
// An amount that is in memory stays there.
#include "caller.h"
#include <x64_two_memory_operands.c>

uint32_t amount_in_memory = 5;

CALLER int main(void)
{
    uint32_t total = 1;
    counter_add(&total, amount_in_memory);
    count_word(&total);
    return total != 10;
}
