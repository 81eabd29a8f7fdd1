// unrepaired: wrong value
// The number is used again after it has been popped.
#include "caller.h"
#include <x86_x87_popped_input.c>

CALLER int main(void)
{
    static volatile double number = 2.75;
    int32_t sum = 0;
    double kept = number;
    __asm__ volatile("" : "+t"(kept));
    sum += round_to_int(kept);
    sum += round_to_int(kept);
    return sum != 6;
}
