// target: x86_64
#include <stddef.h>

struct span {
    char *start;
    size_t size;
    unsigned small : 7;
};

size_t still_needed(char *to, size_t count)
{
    __asm__ volatile("rep stosb" : : "D"(to), "c"(count), "a"(0) : "memory");
    return count;
}

void after_a_statement(struct span *span, int value)
{
    span->small = 0;
    asm volatile("1: movb %b2, (%0)\n\t" // %2 goes to %0
                 "inc %0\n\t"
                 "dec %1\n\t"
                 "jnz 1b"
                 :
                 : "r"(span->start), // %0
                   "r"(span->size),  // %1
                   "q"(value)        // %2
                 : "memory");
}

int out_of_order(int base, const int step)
{
    int sum;
    asm("shl $1, %2\n\t"
        "lea (%q1,%q2), %0"
        : "=r"(sum)
        : "r"(base), "g"(step));
    return sum;
}

int in_a_branch(int flag, int *counts)
{
    if (flag)
        asm volatile("incl %0" : : "r"(counts[flag]));
    else
        return 0;
    while (flag--) asm volatile("decl %[n]" : : [n] "r"(3));
    return 1;
}

void array_and_bit_field(struct span *span)
{
    static char buffer[64];
    asm volatile("add %1, %k0; inc %1" : : "r"(buffer), "r"((unsigned)span->small));
}

void used_by_another_build(unsigned long count)
{
    asm volatile("1: dec %0; jnz 1b" : : "r"(count));
#ifdef TRACE
    trace(count);
#endif
}

void in_memory(unsigned *word, const unsigned *shared)
{
    asm volatile("lock orl %1, %0" : : "m"(*word), "ir"(4));
    asm volatile("lock orl %1, %0" : : "m"(*shared), "ir"(4));
}

int with_labels(int count)
{
    int half;
    asm volatile goto("dec %1; jz %l2; mov %1, %0; shr %0" : "=r"(half) : "r"(count) : : zero);
    return half;
zero:
    return -1;
}
