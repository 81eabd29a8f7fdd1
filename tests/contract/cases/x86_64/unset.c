// Values that nothing has set, and bits beyond an operand's type.
typedef unsigned long u64;
typedef unsigned u32;
typedef unsigned char u8;
typedef int v4 __attribute__((vector_size(16)));
void use(u64);

void outputs(u64 a, u64 b, u32 *p, u64 *q, double d)
{
    u64 r, scratch;
    u32 w;
    _Bool z;
    v4 v;
    double e;
    asm("addq %1, %0" : "=r"(r) : "r"(a)); use(r); // unset-output
    asm("" : "=r"(r)); use(r); // unset-output
    asm("testq %1, %1; jz 1f; movq %1, %0; 1:" : "=r"(r) : "r"(a)); use(r); // unset-output
    asm("testq %1, %1; jz 1f; movq %1, %0; jmp 2f; 1: movl $9, %k0; 2:" : "=r"(r) : "r"(a)); use(r);
    asm("testq %1, %1; jz 1f; movq %1, %0; 1:" : "=&r"(scratch) : "r"(a));
    asm("cmpq %2, %1; cmovb %1, %0; cmovae %2, %0" : "=&r"(r) : "r"(a), "r"(b)); use(r);
    asm("cmpq %2, %1; cmovb %1, %0; cmova %2, %0" : "=&r"(r) : "r"(a), "r"(b)); use(r); // unset-output
    asm("cmpq %2, %1; cmovb %1, %0; incq %1; cmovae %2, %0" : "=&r"(r), "+&r"(a) : "r"(b)); use(r);
    asm("cmpq %2, %1; cmova %1, %0; incq %1; cmovbe %2, %0" : "=&r"(r), "+&r"(a) : "r"(b)); use(r); // unset-output
    asm("cmpq %2, %1; cmovb %1, %0; cmpq %1, %2; cmovae %2, %0" : "=&r"(r) : "r"(a), "r"(b)); use(r); // unset-output
    asm volatile("lar %w1, %0; jz 1f; xorl %0, %0; 1:" : "=r"(w) : "r"(a)); use(w);
    asm volatile("lsl %w1, %0; cmovnz %k1, %0" : "=&r"(w) : "r"(a)); use(w);
    asm volatile("lar %w1, %0; jnz 1f; xorl %0, %0; 1:" : "=r"(w) : "r"(a)); use(w); // unset-output
    asm volatile("lsl %w1, %0" : "=r"(w) : "r"(a)); use(w); // unset-output
    asm("movw %w1, %w0" : "=r"(w) : "r"(a)); use(w); // unset-output
    asm("movl %k1, %k0" : "=r"(r) : "r"(a)); use(r);
    asm("cmpq %2, %1; setb %b0; andl $1, %0" : "=r"(w) : "r"(a), "r"(b)); use(w);
    asm("cmpq %2, %1; setb %b0; movzbl %b0, %0" : "=r"(w) : "r"(a), "r"(b)); use(w);
    asm("movb %b1, %b0; shll $24, %0" : "=r"(w) : "r"(a)); use(w);
    asm("bsfq %1, %0" : "=r"(r) : "rm"(a)); use(r); // unset-output:note
    asm("cmpq %2, %1" : "=@ccb"(z) : "r"(a), "r"(b)); use(z);
    asm("incq %1" : "=@ccc"(z), "+r"(a)); use(z); // unset-output
    asm("cvtsi2sdq %1, %0" : "=x"(e) : "r"(a)); use(e);
    asm("vcvtsi2sdq %1, %0, %0" : "=x"(e) : "r"(a)); use(e);
    asm("sqrtsd %1, %0" : "=x"(v) : "x"(d)); use(v[3]); // unset-output
    asm("movlps %1, %0; movhps %1, %0" : "=x"(v) : "m"(*q)); use(v[3]);
    asm("incl %0" : "=m"(*p)); // unset-output
    asm("incl %0" : "=m"(*p) : "m"(*p));
    asm("movl $0, %0" : "=m"(*q)); // unset-output
    asm("movl $0, %0; movl $0, 4+%0" : "=m"(*q));
    asm("testq %1, %1; jz 1f; movl $0, %0; 1:" : "=m"(*p) : "r"(a)); // unset-output
    asm("movl $0, (%1); incl (%1)" : "=m"(*p) : "r"(p));
    asm("addl $1, (%1,%2,4)" : "=m"(*(u32(*)[])p) : "r"(p), "r"(a)); // unset-output
}

u64 on_a_goto_edge(u64 a)
{
    u64 r;
    asm volatile goto("testq %1, %1; jz %l2; movq %1, %0" : "=r"(r) : "r"(a) : : zero);
    return r;
zero:
    return 0;
}

void registers(u64 a, u64 *p, u32 leaf)
{
    u64 r, s;
    v4 v;
    asm volatile("movq %%rcx, %0" : "=r"(r)); use(r); // unset-register
    asm volatile("movq %%rcx, %0; decq %%rcx" : "=&r"(r)); use(r); // clobbered-register unset-register
    asm volatile("movq %%rcx, %0; decb %%cl" : "=&r"(r)); use(r); // clobbered-register unset-register
    asm volatile("adcq $0, %0" : "+r"(a)); // unset-register
    asm volatile("incq %0; adcq $0, %0" : "+r"(a)); // unset-register
    asm volatile("clc; adcq $0, %0" : "+r"(a));
    asm volatile("jc 1f; nop; 1:" : :); // unset-register
    asm volatile("shlq %%cl, %0" : "+r"(a)); // unset-register
    asm volatile("divq %2" : "+a"(a), "=&d"(r) : "c"(a + 1)); // unset-output
    asm volatile("divq %1" : "+a"(a) : "c"(a + 1) : "rdx"); // unset-register
    asm volatile("movdqu %%xmm3, (%0)" : : "r"(p) : "memory"); // unset-register
    asm volatile("movq %%rbx, (%0); movq %%r12, 8(%0)" : : "D"(p) : "memory");
    asm volatile("movq %%rsp, %0; movq %%rbp, %1" : "=r"(r), "=r"(s)); use(r + s);
    asm volatile("addq %%r8, %%r9" : : : "r9");
    asm volatile("rdmsr" : "=a"(r), "=d"(s)); // unset-register
    asm volatile("outb %%al, $0x80" : :); // unset-register
    asm volatile("cpuid" : "+a"(leaf) : : "rbx", "rcx", "rdx"); // unset-register:note
    asm volatile("xorl %%ecx, %%ecx; cpuid" : "+a"(leaf) : : "rbx", "rcx", "rdx");
    asm volatile("cpuid" : "+a"(leaf), "=c"(r) : "1"(0) : "rbx", "rdx"); use(r);
    asm volatile("movl $13, %%eax; cpuid" : "=b"(r) : : "rax", "rcx", "rdx"); use(r); // unset-register
    asm("punpcklbw %1, %0; psrlw $8, %0" : "=&x"(v) : "m"(*(v4 *)p)); use(v[0]);
    asm("punpcklbw %1, %0; psrlw $4, %0" : "=&x"(v) : "m"(*(v4 *)p)); use(v[0]); // unset-output
}

unsigned __int128 load_pair(const unsigned __int128 *p)
{
    unsigned __int128 r;
    asm volatile("movq %%rax, %%rbx; movq %%rdx, %%rcx; lock cmpxchg16b %1" : "=&A"(r) : "m"(*p) : "rbx", "rcx", "memory");
    return r;
}

void widths(u64 a, u32 w, int n, u8 c, char *p, float f)
{
    u64 r;
    u32 x;
    v4 v;
    asm volatile("addq %q1, %0" : "+r"(a) : "r"(w)); // operand-width
    asm volatile("addl %k1, %0" : "+r"(w) : "r"(c)); // operand-width
    asm volatile("shlq %%cl, %0" : "+r"(a) : "c"(c));
    asm volatile("shlxq %q1, %0, %0" : "+r"(a) : "r"(c));
    asm volatile("rep stosb" : "+D"(p), "+c"(n) : "a"(c) : "memory"); // operand-width
    asm volatile("rep stosq" : "+D"(p), "+c"(a) : "a"(0) : "memory");
    asm volatile("rep stosq" : "+D"(p), "+c"(a) : "a"(-1) : "memory"); // operand-width
    asm("" : "=r"(r) : "0"(w)); use(r); // operand-width
    asm("movl %k0, %k0" : "=r"(r) : "0"(w)); use(r);
    asm("movq %q1, %0; shlq $32, %0" : "=r"(r) : "r"(w)); use(r);
    asm("movq %q1, %0; shrq $8, %0" : "=r"(r) : "r"(w)); use(r); // operand-width
    asm("movl %k1, %0; andl $255, %0" : "=r"(x) : "r"(c)); use(x);
    asm("pshufd $0, %1, %0" : "=x"(v) : "x"(f)); use(v[1]);
    asm("pshufd $1, %1, %0" : "=x"(v) : "x"(f)); use(v[1]); // operand-width
    asm("mulps %0, %0" : "+x"(f)); use(f);
}
