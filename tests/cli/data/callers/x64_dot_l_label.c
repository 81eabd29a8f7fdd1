// unrepaired: no build
// Each inlined copy defines the label again.
#include "caller.h"
#include <x64_dot_l_label.c>

CALLER int main(void)
{
    return bit_width(1) != 1 || bit_width(0x1234) != 13 || bit_width(~0ul) != 64;
}
