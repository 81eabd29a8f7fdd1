// Common Thumb-2 statements, each beside a mistake that is easily made in it.
typedef unsigned long long u64;
typedef unsigned u32;
typedef int v4 __attribute__((vector_size(16)));
void use(u64);

void conditions(u32 a, u32 b, unsigned char c)
{
    u32 r;
    asm("cmp %1, %2; it hi; movhi %0, %1" : "=r"(r) : "r"(a), "r"(b) : "cc"); use(r); // unset-output
    asm("cmp %1, %2; ite hi; movhi %0, #1; movls %0, #0" : "=r"(r) : "r"(a), "r"(b) : "cc"); use(r);
    asm("cmp %1, %2; ite hi; movhi %0, %1; movls %0, %2" : "=r"(r) : "r"(a), "r"(b)); use(r); // clobbered-flags
    asm("it eq; moveq %0, #1" : "+r"(a)); use(a); // unset-register
    asm("movs %0, %1" : "=r"(r) : "r"(a)); use(r); // clobbered-flags
    asm("qadd %0, %1, %2" : "=r"(r) : "r"(a), "r"(b)); use(r);
    asm("uadd8 %0, %1, %2; sel %0, %1, %2" : "=&r"(r) : "r"(a), "r"(b)); use(r);
    asm("movt %0, #1" : "=r"(r)); use(r); // unset-output
    asm("movw %0, #1; movt %0, #1" : "=r"(r)); use(r);
    asm("clz %0, %1" : "=r"(r) : "r"(c)); use(r); // operand-width
    asm("uxtb %0, %1" : "=r"(r) : "r"(c)); use(r);
    asm("cbz %0, 1f; nop; 1:" : : "r"(a)); // bad-constraint
    asm("cbz %0, 1f; nop; 1:" : : "l"(a));
    asm("ldr %0, =0x12345678" : "=r"(r)); use(r);
    asm("mrs %0, apsr" : "=r"(r) : : "cc"); use(r); // missing-volatile
}

void pairs(u64 *p, u64 v, u32 a, u32 b, u32 *q)
{
    u64 r;
    u32 lost;
    asm volatile("ldrexd %0, %H0, %1" : "=&r"(r) : "Q"(*p)); use(r);
    asm volatile("1: ldrexd %0, %H0, %2; strexd %1, %3, %H3, %2; cmp %1, #0; bne 1b" : "=&r"(r), "=&r"(lost), "+Q"(*p) : "r"(v) : "cc"); use(r);
    asm("umlal %Q0, %R0, %1, %2" : "=r"(r) : "r"(a), "r"(b)); use(r); // unset-output
    asm("adds %Q0, %Q1, %Q1; adc %R0, %R1, %R1" : "=r"(r) : "r"(v) : "cc"); use(r); // early-clobber
    asm volatile("ldmia %0!, {r4, r5}" : "+r"(q) : : "r4", "memory"); // clobbered-register
    asm volatile("push {r4, lr}; mov r4, #1; pop {r4, lr}" : :);
    asm volatile("push {r4, r5}; pop {r4}" : :); // unbalanced-stack
    asm volatile("dmb" : :); // missing-barrier
}

void overlap(int *p, v4 a, float f, double d)
{
    v4 r;
    asm volatile("vld1.32 {d0, d1}, [%0]" : : "r"(p) : "q0", "memory");
    asm volatile("vld1.32 {d0, d1}, [%0]" : : "r"(p) : "d0", "memory"); // clobbered-register
    asm volatile("vmov.i32 q1, #0" : : : "d2", "d3");
    asm volatile("vmov s1, %0" : : "r"(p) : "d0");
    asm volatile("vmov s1, %0" : : "r"(p) : "s0"); // clobbered-register
    asm volatile("vmov.i32 d0, #0; vst1.32 {q0}, [%0]" : : "r"(p) : "q0", "memory"); // unset-register
    asm("vadd.i32 %q0, %q1, %q1" : "=w"(r) : "w"(a)); use(r[0]);
    asm("vmov %e0, %f1" : "=w"(r) : "w"(a)); use(r[3]); // unset-output
    asm("vsqrt.f32 %0, %0" : "+t"(f)); use(f);
    asm("vsqrt.f64 %P0, %P0" : "+w"(d)); use(d);
}

void writing_back(void **list, void *item)
{
    asm volatile("str %1, [%0], #8" : "+r"(list) : "r"(item) : "memory"); // early-clobber
    asm volatile("str %1, [%0], #8" : "+&r"(list) : "r"(item) : "memory");
    asm volatile("str %1, [%0]" : "+r"(list) : "r"(item) : "memory");
}
