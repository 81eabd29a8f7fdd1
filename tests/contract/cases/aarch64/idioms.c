// Common AArch64 statements, each beside a mistake that is easily made in it.
typedef unsigned long u64;
typedef unsigned u32;
typedef int v4 __attribute__((vector_size(16)));
void use(u64);

void atomics(u32 *p, u64 *q, u32 v, u64 w)
{
    u32 old, lost;
    u64 seen;
    asm volatile("1: ldxr %w0, %2; add %w0, %w0, %w3; stxr %w1, %w0, %2; cbnz %w1, 1b" : "=&r"(old), "=&r"(lost), "+Q"(*p) : "Ir"(v)); use(old);
    asm volatile("1: ldxr %w0, %2; add %w0, %w0, %w3; stxr %w1, %w0, %2; cbnz %w1, 1b" : "=r"(old), "=&r"(lost), "+Q"(*p) : "r"(v)); use(old); // early-clobber
    asm volatile("stxr %w0, %w2, %1" : "=r"(lost), "+Q"(*p) : "r"(v)); use(lost); // early-clobber
    asm volatile("ldaxr %0, %1; cmp %0, %2; b.ne 1f; 1:" : "=&r"(seen) : "Q"(*q), "r"(w)); // clobbered-flags
    asm volatile("ldadd %w2, %w0, %1" : "=r"(old), "+Q"(*p) : "r"(v)); use(old);
    asm volatile("ldadd %2, %0, %1" : "=r"(seen), "+Q"(*p) : "r"(w)); use(seen); // memory-read memory-write
    asm volatile("cas %0, %2, %1" : "=r"(seen), "+Q"(*q) : "r"(w)); use(seen); // unset-output
    asm volatile("stlr %w1, %0" : "=Q"(*p) : "rZ"(0));
    asm volatile("ldr %w0, %1" : "=r"(old) : "m"(*p)); use(old);
    asm volatile("ldxr %0, %1" : "=r"(seen) : "m"(*q)); // bad-constraint
    asm volatile("casp %0, %H0, %2, %H2, %1" : "+r"(*(__int128 *)q), "+Q"(*(__int128 *)p) : "r"((__int128)w));
    asm volatile("dmb ish" : :); // missing-barrier
    asm volatile("msr daifset, #2" : :); // missing-barrier
}

void arithmetic(u64 a, u64 b, u32 w, u64 *p)
{
    u64 r;
    u32 x;
    _Bool carry;
    asm("adds %0, %2, %3" : "=r"(r), "=@cccs"(carry) : "r"(a), "r"(b)); use(r + carry);
    asm("adc %0, %1, %2" : "=r"(r) : "r"(a), "r"(b)); use(r); // unset-register
    asm("add %0, %1, %2" : "=r"(r) : "r"(a), "r"(w)); use(r); // operand-width
    asm("add %0, %1, %w2, uxtw" : "=r"(r) : "r"(a), "r"(w)); use(r);
    asm("add %0, %1, %1" : "=r"(x) : "r"(w)); use(x);
    asm("clz %0, %1" : "=r"(x) : "r"(w)); use(x); // operand-width
    asm("movk %0, #1, lsl #16" : "=r"(r)); use(r); // unset-output
    asm("bfi %0, %1, #8, #8" : "=r"(r) : "r"(a)); use(r); // unset-output
    asm("cmp %1, %2; csel %0, %1, %2, hi" : "=r"(r) : "r"(a), "r"(b) : "cc"); use(r);
    asm("add %0, %1, %2" : "=r"(r) : "r"(a), "ri"(b)); use(r); // bad-constraint
    asm("and %0, %1, %2" : "=r"(r) : "r"(a), "rL"(0x1234L)); use(r);
    asm("ldr %0, [%1], #8" : "=&r"(r) : "r"(p) : "memory"); use(r); // clobbered-input
    asm("ldr %0, =0x123456789" : "=r"(r)); use(r);
    asm("mrs %0, cntvct_el0" : "=r"(r)); use(r); // missing-volatile
    asm("mrs %0, tpidr_el0" : "=r"(r)); use(r);
    asm volatile("stp x19, x20, [sp, #-16]!; mov x19, #1; ldp x19, x20, [sp], #16" : :);
    asm volatile("str x19, [sp, #-16]!" : :); // unbalanced-stack
    asm volatile("b 2f; 1: add %0, %0, #1; ret; 2: bl 1b; bl 1b" : : "r"(a) : "x30"); // clobbered-input
    asm volatile("mov x16, %0" : : "r"(a)); // clobbered-register
    asm volatile("t .req %0; add t, t, #1; .unreq t" : : "r"(a)); // clobbered-input
}

void saving(u64 *p, u64 a)
{
    u64 r;
    asm volatile("stp x0, x19, [%0]" : : "r"(p) : "memory");
    asm volatile("str x0, [%0]" : : "r"(p) : "memory"); // unset-register
    asm volatile("eor %0, %1, %1; add %0, sp, %0; ldr xzr, [%0]" : "=r"(r) : "r"(a));
}

void vectors(v4 a, int *p, double d)
{
    v4 r;
    asm("ld1 {%0.4s}, [%1]" : "=w"(r) : "r"(p), "m"(*(v4 *)p)); use(r[0]);
    asm("ld1 {%0.s}[1], [%1]" : "=w"(r) : "r"(p), "m"(*p)); use(r[0]); // unset-output
    asm("mla %0.4s, %1.4s, %1.4s" : "=w"(r) : "w"(a)); use(r[0]); // unset-output
    asm("eor %0.16b, %0.16b, %0.16b" : "=w"(r)); use(r[0]);
    asm("fsqrt %d0, %d0" : "+w"(d)); use(d);
    asm volatile("ld2 {v0.4s, v1.4s}, [%0]" : : "r"(p) : "v0", "memory"); // clobbered-register
    asm volatile("st1 {v3.4s}, [%0]" : : "r"(p) : "memory"); // unset-register
}

void writing_back(void **list, void *item)
{
    asm volatile("str %1, [%0], #8" : "+r"(list) : "r"(item) : "memory"); // early-clobber
    asm volatile("str %1, [%0], #8" : "+&r"(list) : "r"(item) : "memory");
    asm volatile("str %1, [%0]" : "+r"(list) : "r"(item) : "memory");
}
