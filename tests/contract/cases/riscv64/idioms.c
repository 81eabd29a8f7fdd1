// Common RISC-V statements, each beside a mistake that is easily made in it.
typedef unsigned long u64;
typedef unsigned u32;
void use(u64);

void atomics(u32 *p, u64 *q, u32 v, u64 w)
{
    u32 old;
    u64 seen, lost;
    asm volatile("amoadd.w %0, %2, %1" : "=r"(old), "+A"(*p) : "r"(v)); use(old);
    asm volatile("amoadd.w %0, %2, %1" : "=r"(old), "+m"(*p) : "r"(v)); use(old); // bad-constraint
    asm volatile("amoswap.d zero, %z1, %0" : "+A"(*q) : "rJ"(0));
    asm volatile("amoadd.d %0, %2, (%1)" : "=r"(seen) : "r"(q), "r"(w)); use(seen); // memory-read memory-write
    asm volatile("1: lr.d %0, %2; bne %0, %3, 2f; sc.d %1, %3, %2; bnez %1, 1b; 2:" : "=&r"(seen), "=&r"(lost), "+A"(*q) : "r"(w)); use(seen);
    asm volatile("fence rw, rw" : :); // missing-barrier
    asm volatile("csrci mstatus, 8" : :); // missing-barrier
}

void values(u64 a, u32 w, double d)
{
    u64 r;
    u32 x;
    register u64 a0 asm("a0") = a;
    register u64 a7 asm("a7") = 57;
    asm("addw %0, %1, %1" : "=r"(x) : "r"(w)); use(x);
    asm("slli %0, %1, 32; srli %0, %0, 32" : "=r"(r) : "r"(w)); use(r);
    asm("sltu %0, %1, %2" : "=r"(r) : "r"(a), "r"(w)); use(r); // operand-width
    asm("li %0, 0x123456789abcdef" : "=r"(r)); use(r);
    asm("li t0, 1; add %0, %1, t0" : "=r"(r) : "r"(a)); use(r); // clobbered-register
    asm("addi %0, %1, %2" : "=r"(r) : "r"(a), "i"(5000)); use(r); // bad-constraint
    asm("rdtime %0" : "=r"(r)); use(r); // missing-volatile
    asm("mv %0, tp" : "=r"(r)); use(r);
    asm("fsqrt.d %0, %0" : "+f"(d)); use(d);
    asm volatile("addi sp, sp, -16; sd s1, 0(sp); li s1, 1; ld s1, 0(sp); addi sp, sp, 16" : :);
    asm volatile("addi sp, sp, -16; sw s1, 0(sp); li s1, 1; lw s1, 0(sp); addi sp, sp, 16" : :); // clobbered-register
    asm volatile("jal 1f; 1:" : :); // clobbered-register
    asm volatile("ecall" : "+r"(a0) : "r"(a7));
    asm volatile("ecall" : : "r"(a0), "r"(a7)); // clobbered-input
}
