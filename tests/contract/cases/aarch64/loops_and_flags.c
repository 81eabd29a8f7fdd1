// Loops with a known count, and flags that are kept in a register.
typedef unsigned long u64;
#define WORDS(p, count) (*(u64(*)[count])(p))

void loops(u64 *p, u64 i)
{
    u64 r, k;
    asm volatile("mov %1, %3; mov %2, #3; 1: str xzr, [%1], #8; subs %2, %2, #1; b.ne 1b" : "=m"(WORDS(p, 3)), "=&r"(r), "=&r"(k) : "r"(p) : "cc");
    asm volatile("mov %1, %3; mov %2, #3; 1: str xzr, [%1], #8; subs %2, %2, #1; b.ge 1b" : "=m"(WORDS(p, 3)), "=&r"(r), "=&r"(k) : "r"(p) : "cc"); // memory-write
    asm volatile("mov %1, %3; mov %w2, #2; 1: str xzr, [%1], #8; sub %w2, %w2, #1; cbnz %w2, 1b" : "=m"(WORDS(p, 3)), "=&r"(r), "=&r"(k) : "r"(p)); // unset-output
    asm volatile("mov %1, #0; 1: str xzr, [%2, %1, lsl #3]; add %1, %1, #1; cmp %1, #3; b.lo 1b" : "=m"(WORDS(p, 3)), "=&r"(k) : "r"(p) : "cc");
    asm volatile("and %0, %2, #3; ldr %0, [%1, %0, lsl #3]" : "=&r"(r) : "r"(p), "r"(i), "m"(WORDS(p, 3))); // memory-read
    asm volatile("1: stxp %w1, %2, %2, %0; cbnz %w1, 1b" : "+Q"(*p), "=&r"(r) : "r"(i)); // memory-write
}

void flags(u64 a, u64 b)
{
    u64 saved, r;
    asm volatile("mrs %0, nzcv; cmp %2, %3; cset %1, eq; msr nzcv, %0" : "=&r"(saved), "=r"(r) : "r"(a), "r"(b));
    asm volatile("mrs x9, nzcv; str x9, [sp, #-16]!; cmp %0, %1; ldr x9, [sp], #16; msr nzcv, x9" : : "r"(a), "r"(b) : "x9");
    asm volatile("cmp %0, %1; mrs x9, nzcv; msr nzcv, x9" : : "r"(a), "r"(b) : "x9"); // clobbered-flags
    asm volatile("mrs x9, nzcv; eor x9, x9, #0x20000000; msr nzcv, x9" : : : "x9"); // clobbered-flags
    asm volatile("mrs x9, nzcv; cmp %0, %1; b.eq 1f; msr nzcv, x9; 1:" : : "r"(a), "r"(b) : "x9"); // clobbered-flags
    asm volatile("mrs x9, nzcv; cmp %0, %1; msr nzcv, x9; b.eq 1f; nop; 1:" : : "r"(a), "r"(b) : "x9"); // unset-register
}
