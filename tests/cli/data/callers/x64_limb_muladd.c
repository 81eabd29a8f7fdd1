// unrepaired: wrong value
// The limbs are taken to be unread and unchanged.
#include "caller.h"
#include <x64_limb_muladd.c>

CALLER int main(void)
{
    uint64_t sum[2] = {5, 6};
    const uint64_t limbs[2] = {UINT64_MAX, 2};
    uint64_t carry = addmul(sum, limbs, 2, 3);
    return sum[0] != 2 || sum[1] != 15 || carry != 0;
}
