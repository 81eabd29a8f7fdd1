// unrepaired: wrong value
// The pair is taken to be unread and unchanged.
#include "caller.h"
#include <a64_pair_swap_memory.c>

CALLER int main(void)
{
    _Alignas(16) uint64_t pair[2] = {12, 10};
    return replace_pair(pair, 3, 4) != (12 ^ 10) || pair[0] != 3 || pair[1] != 4;
}
