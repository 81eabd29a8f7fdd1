// target: x86_64
// Constraints that leave the compiler a choice, and operands that are awkward to pass.
#include <stdint.h>

uint32_t any_place(uint32_t a, uint32_t b, const uint32_t *p)
{
    __asm__("addl %1, %0\n\txorl %2, %0\n\tsubl %3, %0\n\taddl %4, %0\n\taddl %5, %0"
            : "+&r"(a)
            : "rm"(b + 1), "g"(*p), "g"(1234), "m"(p[1]), "ri"(b));
    return a;
}

uint32_t alternatives(uint32_t *p, uint32_t b)
{
    __asm__("addl %1, %0" : "+r,m"(*p) : "m,r"(b));
    return *p;
}

static uint32_t take(uint32_t *log, uint32_t tag)
{
    return *log = *log * 7 + tag;
}

uint32_t in_source_order(uint32_t *log, uint32_t *cursor)
{
    uint32_t *start = cursor;
    __asm__("subl %1, %0" : "=r"(*cursor++) : "r"(take(log, 1)), "0"(take(log, 2)));
    return (uint32_t)(cursor - start);
}

uint32_t vendor(void)
{
    uint32_t a, b, c, d;
    __asm__("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"(0), "c"(0));
    return b ^ c ^ d;
}

int flags(uint32_t a, uint32_t b, uint32_t *sum)
{
    _Bool carry;
    long zero;
    __asm__("addl %3, %0" : "+r"(a), "=@ccc"(carry), "=@ccz"(zero) : "r"(b));
    *sum = a;
    return carry + 2 * (int)zero;
}

uint32_t on_both_edges(uint32_t a, uint32_t b)
{
    __asm__ volatile goto("addl %1, %0\n\tjc %l[wrapped]\n\tjs %l[negative]"
                          : "+r"(a)
                          : "r"(b)
                          : "cc"
                          : wrapped, negative);
    return a;
wrapped:
    return ~a;
negative:
    return a * 3;
}

struct fields {
    unsigned low : 5, high : 20;
};

uint64_t no_address(struct fields *p, uint64_t a)
{
    register uint64_t pinned __asm__("r10") = a;
    __asm__("notl %k0\n\tleaq 1(%%r10), %1" : "+r"(p->high), "+r"(pinned));
    return pinned;
}

#define INLINED static inline __attribute__((always_inline))

INLINED uint32_t rotate(uint32_t x, int by)
{
    __asm__("roll %1, %0" : "+r"(x) : "I"(by & 31));
    return x;
}

INLINED uint32_t rotate_twice(uint32_t x, int by)
{
    return rotate(x, by) + rotate(x, by + 1);
}

uint32_t constants_from_callers(uint32_t x)
{
    return rotate(x, 3) ^ rotate_twice(x, 40);
}

#define OPEN __asm__(
#define STEP "leal (%0, %0, 2), %0\n\t"
#define CLOSE(x) : "+r"(x));
#define TWICE(x) do { OPEN STEP CLOSE(x) x += 1; OPEN "notl %0" CLOSE(x) } while (0)

uint32_t across_macros(uint32_t x)
{
    OPEN
#ifdef __x86_64__
    STEP STEP
#else
    "nop"
#endif
    CLOSE(x)
    TWICE(x);
    return x + __LINE__;
}

uint16_t high_byte(uint16_t x)
{
    __asm__("xchgb %b0, %h0" : "+Q"(x));
    return x;
}
