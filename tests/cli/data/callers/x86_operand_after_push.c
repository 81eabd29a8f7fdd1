// unrepaired: wrong value
// With no frame pointer the operand is addressed from esp.
#include "caller.h"
#include <x86_operand_after_push.c>

CALLER int main(void)
{
    uint32_t first = 1000, second = 234;
    HIDE(first);
    HIDE(second);
    return sum_through_stack(first, second) != 1234;
}
