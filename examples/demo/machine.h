/* x86-64 helpers of the kind that real projects have. All of them compile without a warning and
 * usually work. Only the last is right. */
#include <stddef.h>
#include <stdint.h>

static inline uint64_t ticks(void)
{
    uint32_t low, high;
    __asm__ volatile("rdtscp" : "=a"(low), "=d"(high));
    return (uint64_t)high << 32 | low;
}

static inline uint64_t add_saturating(uint64_t a, uint64_t b)
{
    uint64_t sum;
    __asm__("movq %[a], %[sum]\n\t"
            "addq %[b], %[sum]\n\t"
            "cmovcq %[most], %[sum]"
            : [sum] "=r"(sum)
            : [a] "r"(a), [b] "r"(b), [most] "r"(UINT64_MAX));
    return sum;
}

#define WIPE(bytes, size) __asm__ volatile("rep stosb" : "+D"(bytes), "+c"(size) : "a"(0))

static inline uint64_t multiply_high(uint64_t a, uint64_t b)
{
    uint64_t high;
    __asm__("mulq %2" : "=d"(high), "+a"(a) : "rm"(b));
    return high;
}
