// target: x86_64
// correct code: no findings
// Array-typed memory operands cover what the pointers reach, so no clobber or volatile is needed.
#include <stddef.h>
#include <stdint.h>

void add128(uint64_t *acc, const uint64_t *x)
{
    uint64_t lo, hi;
    __asm__("movq (%[x]), %[lo]\n\t"
            "movq 8(%[x]), %[hi]\n\t"
            "addq %[lo], (%[acc])\n\t"
            "adcq %[hi], 8(%[acc])"
            : [lo] "=&r"(lo), [hi] "=&r"(hi), "+m"(*(uint64_t (*)[2])acc)
            : [acc] "r"(acc), [x] "r"(x), "m"(*(const uint64_t (*)[2])x)
            : "cc");
}

/* n is at least one. */
void zero_bytes(uint8_t *buf, size_t n)
{
    uint8_t *cursor = buf;
    size_t left = n;
    __asm__("rep stosb" : "+D"(cursor), "+c"(left), "=m"(*(uint8_t (*)[n])buf) : "a"(0));
}
