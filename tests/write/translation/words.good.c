// target: riscv64
// An unsigned word arrives sign-extended, as a load leaves one.
#include <stdint.h>

long differs_from_loaded(uint32_t *p, uint32_t value)
{
    long difference;
    *p = value;
    __asm__("lw %0, %1\n\tsub %0, %0, %2" : "=&r"(difference) : "m"(*p), "r"(value));
    return difference;
}
