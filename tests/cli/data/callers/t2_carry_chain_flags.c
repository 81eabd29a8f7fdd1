// unrepaired: wrong value
// One comparison serves a choice before the chain and a choice after it.
#include "caller.h"
#include <t2_carry_chain_flags.c>

static CALLER uint32_t add_lesser(uint32_t sum[3], uint32_t left, uint32_t right)
{
    add_word(sum, left < right ? left : right);
    return left < right ? sum[0] : sum[1];
}

int main(void)
{
    static volatile uint32_t left = 9, right = 5;
    uint32_t sum[3] = {UINT32_MAX, 20, 30};
    return add_lesser(sum, left, right) != 21 || sum[0] != 4 || sum[2] != 30;
}
