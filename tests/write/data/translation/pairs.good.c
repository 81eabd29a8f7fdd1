// target: thumb
// A 64-bit value in two registers, and a flag output.
#include <stdint.h>

uint64_t add_pairs(uint64_t a, const uint64_t *p, int *carry)
{
    uint64_t b;
    __asm__("ldrd %0, %H0, %1" : "=&r"(b) : "Q"(*p));
    __asm__("adds %Q0, %Q0, %Q2\n\tadcs %R0, %R0, %R2" : "+&r"(a), "=@cccs"(*carry) : "r"(b));
    return a;
}
