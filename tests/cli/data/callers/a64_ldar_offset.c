// unrepaired: no build
// The offset is folded into the operand.
#include "caller.h"
#include <a64_ldar_offset.c>

CALLER int main(void)
{
    static const uint32_t words[] = {10, 20, 30};
    const uint32_t *start = words;
    HIDE(start);
    return load_acquire(start + 2) != 30;
}
