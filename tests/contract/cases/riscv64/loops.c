// Loops with a known count.
typedef unsigned long u64;
#define WORDS(p, count) (*(u64(*)[count])(p))

void loops(u64 *p)
{
    u64 r, k;
    asm volatile("mv %1, %3; li %2, 3; 1: sd zero, (%1); addi %1, %1, 8; addi %2, %2, -1; bnez %2, 1b" : "=m"(WORDS(p, 3)), "=&r"(r), "=&r"(k) : "r"(p));
    asm volatile("mv %1, %3; li %2, 3; 1: sd zero, (%1); addi %1, %1, 8; addi %2, %2, -1; bge %2, zero, 1b" : "=m"(WORDS(p, 3)), "=&r"(r), "=&r"(k) : "r"(p)); // memory-write
    asm volatile("mv %1, %3; addi %2, %3, 24; 1: sd zero, (%1); addi %1, %1, 8; bgtu %2, %1, 1b" : "=m"(WORDS(p, 3)), "=&r"(r), "=&r"(k) : "r"(p));
    asm volatile("mv %1, %3; addi %2, %3, 16; 1: sd zero, (%1); addi %1, %1, 8; bltu %1, %2, 1b" : "=m"(WORDS(p, 3)), "=&r"(r), "=&r"(k) : "r"(p)); // unset-output
}
