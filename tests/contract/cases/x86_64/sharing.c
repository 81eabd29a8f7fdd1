// Operands that the compiler may put in one register.
typedef unsigned long u64;
typedef int v4 __attribute__((vector_size(16)));
void use(u64);
extern u64 global;

void outputs(u64 a, u64 b, u64 *p, v4 v, v4 w)
{
    u64 r, s, local = a;
    v4 x;
    asm("movq %1, %0; addq %2, %0" : "=r"(r) : "r"(a), "r"(b)); use(r); // early-clobber
    asm("movq %1, %0; addq %2, %0" : "=&r"(r) : "r"(a), "r"(b)); use(r);
    asm("movq %1, %0; addq %1, %0" : "=r"(r) : "r"(a)); use(r);
    asm("movq %1, %0; shlq $1, %0; addq %1, %0" : "=r"(r) : "r"(a)); use(r); // early-clobber
    asm("movq %1, %0; addq %2, %0" : "=a"(r) : "r"(a), "c"(b)); use(r);
    asm("movq %1, %0; addq %2, %0" : "=r"(r) : "d"(a), "c"(b)); use(r); // early-clobber
    asm("movq %1, %0; addq %2, %0" : "=r"(r) : "r"(a), "i"(3)); use(r);
    asm("movq %1, %0; addq %2, %0" : "=r"(r) : "r"(a), "m"(*p)); use(r); // early-clobber
    asm("movq %1, %0; addq %2, %0" : "=r"(r) : "r"(a), "m"(local)); use(r);
    asm("xorl %k0, %k0; cmpq %2, %1; setb %b0" : "=r"(r) : "r"(a), "r"(b)); use(r); // early-clobber
    asm("mulq %3; addq %4, %0" : "=a"(r), "=d"(s) : "0"(a), "r"(b), "r"(p)); use(r + s); // early-clobber early-clobber:note
    asm("mulq %3" : "=a"(r), "=d"(s) : "%0"(a), "rm"(b)); use(r + s);
    asm("movq %2, %0; addq %3, %0; setc %b1; movzbl %b1, %k1" : "=&r"(r), "=r"(s) : "r"(a), "r"(b)); use(r + s);
    asm("movq %2, %0; addq %3, %0" : "=r"(r), "=c"(s) : "r"(a), "1"(b)); use(r + s);
    asm("pxor %0, %0; psubd %1, %0" : "=x"(x) : "x"(v)); use(x[0]); // early-clobber
    asm("xorl %k0, %k0; movd %1, %%eax; addq %%rax, %0" : "=r"(r) : "x"(w) : "rax"); use(r);
    asm volatile("1: movq (%1), %0; testq %0, %0; jz 1b" : "=r"(r) : "r"(p) : "memory"); // early-clobber
    asm volatile("cqto; idivq %2" : "+a"(a), "=d"(r) : "r"(b)); // early-clobber
    asm volatile("cqto; idivq %2" : "+a"(a), "=&d"(r) : "r"(b));
}

void read_write(u64 a, u64 b, u64 *p, u64 *q)
{
    u64 one = 1;
    asm volatile("addq %1, %0; adcq %1, %0" : "+r"(a) : "r"(b)); // early-clobber
    asm volatile("addq %1, %0; adcq %1, %0" : "+&r"(a) : "r"(b));
    asm volatile("addq %2, %0; adcq %2, %0" : "=r"(a) : "0"(a), "r"(b)); // early-clobber
    asm volatile("addq %2, %0; adcq %2, %0" : "=r"(one) : "0"(1L), "r"(2L));
    asm volatile("addq %1, %0; addq %1, %0" : "+r"(p) : "r"(b)); // early-clobber:note
    asm volatile("addq %2, %0; addq %2, %1; addq %2, %0" : "+r"(p), "+r"(q) : "r"(b)); // early-clobber:note
    asm volatile("addq %1, %0; addq %1, %0" : "+&r"(p) : "r"(b));
    asm volatile("addq %1, %0; addq %1, %0" : "+r"(p) : "r"(8L));
    asm volatile("addq %1, %0; addq %1, %0" : "+r"(a) : "m"(*q)); // early-clobber:note
    asm volatile("addq %1, %0; addq %1, %0; addq %2, %0" : "+r"(a) : "m"(*q), "r"(b)); // early-clobber
    asm volatile("addq (%2), %0; addq (%2), %0" : "=r"(a) : "0"(0L), "r"(q) : "memory");
    asm volatile("incq %0; addq %2, %0" : "=r"(a) : "0"(0L), "r"(q)); // early-clobber:note
    asm volatile("addq %1, %0; addq %1, %0" : "+r"(p) : "m"(global));
    use(a + one + *p);
}

void pinned(u64 a, u64 b, u64 c, volatile u64 *p)
{
    u64 r, seen = *p;
    asm volatile("1: movq %3, %1; andq %0, %1; lock cmpxchgq %1, %2; jne 1b" : "+a"(seen), "=&r"(r), "+m"(*p) : "r"(c)); // early-clobber:note
    asm volatile("1: movq %3, %1; andq %0, %1; lock cmpxchgq %1, %2; jne 1b" : "+a"(b), "=&r"(r), "+m"(*p) : "r"(c)); // early-clobber
    asm("mulq %2; divq %3" : "=a"(r) : "a"(a), "r"(b), "r"(c) : "rdx"); use(r); // early-clobber
    asm("mulq %2; divq %3" : "=&a"(r) : "0"(a), "r"(b), "r"(c) : "rdx"); use(r);
    asm("mulq %2; divq %3" : "=a"(r) : "a"(3L), "r"(b), "r"(7L) : "rdx"); use(r);
    asm("shlq %%cl, %0; shlq %%cl, %0" : "+r"(a) : "c"(c)); use(a); // early-clobber
    asm("movl $0, %k0; cmpq %2, %3; rolq %%cl, %1; setc %b0" : "=r"(r), "+&r"(a) : "r"(b), "r"(c), "c"(c)); use(a + (char)r); // early-clobber
}

__attribute__((target("avx2"))) v4 gather(const int *table, v4 indices, v4 mask)
{
    v4 r;
    asm("vpcmpeqd %1, %1, %1; vpgatherdd %1, (%2,%3,4), %0" : "=x"(r), "=&x"(mask) : "r"(table), "x"(indices) : "memory"); // early-clobber
    indices += r;
    asm("vpcmpeqd %1, %1, %1; vpgatherdd %1, (%2,%3,4), %0" : "=&x"(r), "=&x"(mask) : "r"(table), "x"(indices) : "memory");
    mask = r;
    asm("vpgatherdd %1, (%2,%3,4), %0" : "=&x"(r), "+&x"(mask) : "r"(table), "x"(indices) : "memory"); // unset-output
    asm("vpgatherdd %1, (%2,%3,4), %0" : "+&x"(r), "+&x"(mask) : "r"(table), "x"(indices) : "memory");
    return r;
}

__attribute__((target("avx512f,avx512vl"))) v4 masked_gather(const int *table, v4 indices, int mask)
{
    v4 r, s;
    asm("kxnorw %%k1, %%k1, %%k1; vpgatherdd (%1,%2,4), %0%{%%k1%}" : "=&x"(r) : "r"(table), "x"(indices) : "k1", "memory");
    asm("kmovw %3, %%k1; vpgatherdd (%1,%2,4), %0%{%%k1%}" : "=&x"(s) : "r"(table), "x"(indices), "r"(mask) : "k1", "memory"); // unset-output
    return r + s;
}
