// target: x86_64
#include <stddef.h>

struct span {
    char *start;
    size_t size;
    unsigned small : 7;
};

size_t still_needed(char *to, size_t count)
{
    __typeof__(count) count_copy = count;
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(count_copy) : "a"(0) : "memory");
    return count;
}

void after_a_statement(struct span *span, int value)
{
    span->small = 0;
    {
        __typeof__(span->start) start_copy = span->start;
        __typeof__(span->size) size_copy = span->size;
        asm volatile("1: movb %b2, (%0)\n\t" // %2 goes to %0
                     "inc %0\n\t"
                     "dec %1\n\t"
                     "jnz 1b"
                     : "+&r"(start_copy), // %0
                       "+&r"(size_copy)  // %1
                     : "q"(value)        // %2
                     : "memory");
    }
}

int out_of_order(int base, const int step)
{
    int sum;
    __typeof__((void)0, step) step_copy = step;
    asm("shl $1, %1\n\t"
        "lea (%q2,%q1), %0"
        : "=r"(sum), "+&r"(step_copy)
        : "r"(base));
    return sum;
}

int in_a_branch(int flag, int *counts)
{
    if (flag)
        {
            __typeof__(counts[flag]) counts_copy = counts[flag];
            asm volatile("incl %0" : "+r"(counts_copy));
        }
    else
        return 0;
    while (flag--) { __typeof__(3) n_copy = 3; asm volatile("decl %[n]" : [n] "+r"(n_copy)); }
    return 1;
}

void array_and_bit_field(struct span *span)
{
    static char buffer[64];
    __typeof__((void)0, buffer) buffer_copy = buffer;
    __typeof__((unsigned)span->small) small_copy = (unsigned)span->small;
    asm volatile("add %1, %k0; inc %1" : "+r"(buffer_copy), "+r"(small_copy));
}

void used_by_another_build(unsigned long count)
{
    __typeof__(count) count_copy = count;
    asm volatile("1: dec %0; jnz 1b" : "+r"(count_copy));
#ifdef TRACE
    trace(count);
#endif
}

void in_memory(unsigned *word, const unsigned *shared)
{
    asm volatile("lock orl %1, %0" : "+m"(*word) : "ir"(4));
    asm volatile("lock orl %1, %0" : : "m"(*shared), "ir"(4) : "memory");
}

int with_labels(int count)
{
    int half;
    asm volatile goto("dec %1; jz %l3; mov %1, %0; shr %0" : "=r"(half), "+r"(count) : : : zero);
    return half;
zero:
    return -1;
}
