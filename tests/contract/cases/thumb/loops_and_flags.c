// Loops with a known count, and flags that are kept in a register.
#define WORDS(p, count) (*(unsigned(*)[count])(p))

void loops(unsigned *p, unsigned i)
{
    unsigned r, k;
    asm volatile("mov %1, %3; mov %2, #3; 1: str %2, [%1], #4; subs %2, #1; bne 1b" : "=m"(WORDS(p, 3)), "=&r"(r), "=&r"(k) : "r"(p) : "cc");
    asm volatile("mov %1, %3; mov %2, #3; 1: str %2, [%1], #4; subs %2, #1; bpl 1b" : "=m"(WORDS(p, 3)), "=&r"(r), "=&r"(k) : "r"(p) : "cc"); // memory-write
    asm volatile("mov %1, #0; 1: str %1, [%2, %1, lsl #2]; add %1, #1; cmp %1, #2; blt 1b" : "=m"(WORDS(p, 3)), "=&r"(k) : "r"(p) : "cc"); // unset-output
    asm volatile("cmp %1, #0; it ne; strdne %1, %1, [%2]" : "+m"(*p) : "r"(i), "r"(p) : "cc"); // memory-write
}

void flags(unsigned a, unsigned b)
{
    asm volatile("mrs ip, apsr; cmp %0, %1; msr apsr_nzcvq, ip" : : "r"(a), "r"(b) : "ip");
    asm volatile("mrs ip, apsr; uadd8 lr, %0, %1; msr apsr_nzcvqg, ip" : : "r"(a), "r"(b) : "ip", "lr");
    asm volatile("cmp %0, %1; mrs ip, apsr; msr apsr_nzcvq, ip" : : "r"(a), "r"(b) : "ip"); // clobbered-flags
    asm volatile("mrs ip, apsr; lsl ip, ip, #8; msr apsr_nzcvq, ip" : : : "ip"); // clobbered-flags
    asm volatile("mrs ip, apsr; cmp %0, %1; it eq; msreq apsr_nzcvq, ip" : : "r"(a), "r"(b) : "ip"); // clobbered-flags
}
