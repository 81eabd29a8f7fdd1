// unrepaired: crash
// The random number replaces the address through which the flag is stored.
#include "caller.h"
#include <x64_output_vs_address.c>

CALLER int main(void)
{
    static uint8_t valid = 2;
    uint8_t *place = &valid;
    PLACE(place, "rax");
    uint64_t bits = hardware_random(place);
    PLACE(bits, "rax");
    return *(volatile uint8_t *)&valid > 1;
}
