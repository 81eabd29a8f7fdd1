// General registers, addresses, flags and constants.
typedef unsigned long u64;
typedef unsigned u32;
typedef unsigned char u8;
void use(u64);

void widths(u64 a, u32 w, u8 c)
{
    u64 r;
    u32 s;
    asm("add %0, %1, %2" : "=r"(r) : "r"(a), "r"(w)); use(r); // operand-width
    asm("add %0, %1, %w2, uxtw" : "=r"(r) : "r"(a), "r"(w)); use(r);
    asm("add %0, %1, %w2, uxtb #2" : "=r"(r) : "r"(a), "r"(c)); use(r);
    asm("add %0, %1, %w2, uxth" : "=r"(r) : "r"(a), "r"(c)); use(r); // operand-width
    asm("orr %0, %1, %2, lsl #32" : "=r"(r) : "r"(a), "r"(w)); use(r);
    asm("add %0, %1, %1" : "=r"(s) : "r"(w)); use(s);
    asm("lsr %0, %1, #4" : "=r"(s) : "r"(w)); use(s); // operand-width
    asm("ubfx %0, %1, #4, #20" : "=r"(r) : "r"(w)); use(r);
    asm("lsl %0, %1, %2" : "=r"(r) : "r"(a), "r"(c)); use(r);
    asm("bfi %0, %1, #8, #8" : "+r"(a) : "r"(c)); use(a);
    asm("bfi %0, %1, #8, #8" : "=r"(r) : "r"(c)); use(r); // unset-output
    asm("movz %0, #1; movk %0, #2, lsl #16" : "=r"(r)); use(r);
    asm("movk %0, #2, lsl #16" : "=r"(r)); use(r); // unset-output
    asm("eor %0, %0, %0" : "=r"(r)); use(r);
}

void flags(u64 a, u64 b)
{
    u64 r;
    int is_less;
    asm("adds %0, %1, %2" : "=r"(r) : "r"(a), "r"(b)); use(r); // clobbered-flags
    asm("cmp %1, %2; cset %0, lo" : "=r"(r) : "r"(a), "r"(b) : "cc"); use(r);
    asm("csel %0, %1, %2, eq" : "=r"(r) : "r"(a), "r"(b)); use(r); // unset-register
    asm("cmp %1, %2" : "=@cclt"(is_less) : "r"(a), "r"(b)); use(is_less);
    asm volatile("msr nzcv, %0" : : "r"(a)); // clobbered-flags
    asm volatile("mrs %0, rndr" : "=r"(r)); use(r); // clobbered-flags
}

void memory(u64 *p, u64 a)
{
    u64 r;
    u32 failed;
    asm("ldr %0, %1" : "=r"(r) : "m"(*p)); use(r);
    asm("ldxr %0, %1" : "=r"(r) : "Ump"(*p)); use(r); // bad-constraint
    asm("ldr %0, [%1], #8" : "=&r"(r) : "r"(p) : "memory"); use(r); // clobbered-input
    asm volatile("stxr %w0, %2, %1" : "=r"(failed), "+Q"(*p) : "r"(a)); // early-clobber
    asm volatile("stxr %w0, %2, %1" : "=&r"(failed), "+Q"(*p) : "r"(a));
    asm volatile("stadd %1, %0" : "+Q"(*p) : "r"(a));
    asm volatile("str %x1, %0" : "=m"(*p) : "rZ"(0L));
    asm volatile("prfm pldl1keep, %a0" : : "p"(p));
    asm volatile("dc civac, %0" : : "r"(p));
    asm volatile("dc zva, %0" : : "r"(p)); // memory-write
    asm volatile("sys #3, c7, c4, #1, %0" : : "r"(p)); // memory-write
    asm volatile("stp x19, x20, [sp, #-16]!; mov x19, #1; ldp x19, x20, [sp], #16" : :);
    asm volatile("stp x19, x20, [sp, #-16]!; mov x19, #1; ldp x20, x19, [sp], #16" : : : "x20"); // clobbered-register
    asm volatile("str xzr, [sp, #-16]!" : :); // unbalanced-stack
    asm("ldr %0, =0x123456789" : "=r"(r)); use(r);
}

void constants(u64 a, unsigned __int128 *p, unsigned __int128 pair)
{
    asm("add %0, %0, %1" : "+r"(a) : "Ir"(4096)); use(a);
    asm("add %0, %0, %1" : "+r"(a) : "ir"(4097)); use(a); // bad-constraint
    asm("and %0, %0, %1" : "+r"(a) : "Lr"(0x1234L)); use(a);
    asm("and %0, %0, %1" : "+r"(a) : "Ir"(0x123L)); use(a); // bad-constraint
    register unsigned __int128 *base asm("x8") = p;
    register u64 odd asm("x5") = 0;
    asm volatile("casp %0, %H0, %1, %H1, [%2]" : "+r"(pair) : "r"(pair + 1), "r"(base) : "memory");
    asm volatile("casp %0, %1, %0, %1, [%2]" : "+r"(a), "+r"(odd) : "r"(base) : "memory"); // bad-constraint
}
