// Choices that the constraints allow and the instruction does not.
typedef unsigned long u64;
typedef unsigned u32;
typedef unsigned char u8;
typedef float v4 __attribute__((vector_size(16)));
void work(void);

void kinds(u64 a, u64 b, u32 w, u8 c, u64 *p)
{
    asm volatile("addq %1, %0" : "+rm"(a) : "rm"(b)); // bad-constraint
    asm volatile("addq %1, %0" : "+r,m"(a) : "rm,r"(b));
    asm volatile("mull %1" : "+a"(w) : "g"(w + 1) : "rdx"); // bad-constraint
    asm volatile("mull %1" : "+a"(w) : "ri"(5) : "rdx"); // bad-constraint
    asm volatile("addl %1, %0" : "+m"(w) : "g"(5));
    asm volatile("bswapq %0" : "+rm"(a)); // bad-constraint
    asm volatile("movq (%1), %0" : "=r"(a) : "rm"(p) : "memory"); // bad-constraint
    asm volatile("addq %1, %0" : "+r"(a) : "rx"(b)); // bad-constraint
    asm volatile("addl %1, %0" : "+r"(a) : "r"(b)); // bad-constraint
    asm volatile("inc %0" : "+m"(w));
    asm volatile("inc %0" : "+m"(a)); // bad-constraint
    asm volatile("inc%z0 %0" : "+m"(c));
}

void constants(u64 a, u64 b, u32 w, u8 c)
{
    asm volatile("addq %1, %0" : "+r"(a) : "ri"(1L << 40)); // bad-constraint
    asm volatile("addq %1, %0" : "+r"(a) : "re"(1L << 40));
    asm volatile("addq %1, %0" : "+r"(a) : "ri"(1L << 20));
    asm volatile("addq %1, %0" : "+r"(a) : "ri"(b)); // bad-constraint
    asm volatile("addq %1, %0" : "+r"(a) : "re"(b));
    asm volatile("movq %1, %0" : "=r"(a) : "ri"(b));
    asm volatile("andl %1, %0" : "+r"(w) : "i"(0x80000000u));
    asm volatile("shll %1, %0" : "+r"(w) : "I"(40)); // bad-constraint
    asm volatile("shll %b1, %0" : "+r"(w) : "cI"(w + 1));
    asm volatile("outb %0, %w1" : : "a"(c), "Nd"(0x3f8));
    asm volatile("outb %0, %w1" : : "a"(c), "id"(0x3f8)); // bad-constraint
    asm volatile("addb %1, %0" : "+r"(c) : "i"(300)); // bad-constraint
    asm volatile("leaq %c1(%0), %0; subq $%n1, %0" : "+r"(a) : "i"(8));
}

void registers(u64 a, u32 w, u8 c)
{
    asm volatile("shlq %1, %0" : "+r"(a) : "r"(c)); // bad-constraint
    asm volatile("shlq %1, %0" : "+r"(a) : "c"(c));
    asm volatile("xchgb %h0, %b0" : "+r"(w)); // bad-constraint
    asm volatile("xchgb %h0, %b0" : "+Q"(w));
    asm volatile("movb %h1, %0" : "=q"(c) : "Q"(w)); // bad-constraint
    asm volatile("movb %h1, %0" : "=Q"(c) : "Q"(w));
    asm volatile("inb %w1, %0" : "=r"(c) : "d"(w)); // bad-constraint
}

__attribute__((target("avx512f,avx512vl"))) void vectors(v4 v, unsigned short mask)
{
    asm volatile("addps %0, %0" : "+v"(v)); // bad-constraint
    asm volatile("vaddps %0, %0, %0" : "+v"(v));
    asm volatile("vaddps %0, %0, %0%{%1%}" : "+v"(v) : "k"(mask)); // bad-constraint
    asm volatile("vaddps %0, %0, %0%{%1%}" : "+v"(v) : "Yk"(mask));
    asm volatile("vaddps %t0, %t0, %t0; vaddps %g0, %g0, %g0; vaddps %x0, %x0, %x0" : "+v"(v));
}

void spellings(u64 a, u64 b, u64 *p)
{
    register u64 tenth asm("r10") = a;
    asm volatile("addq %%r10, %0" : "+r"(b) : "r"(tenth));
    asm volatile("addq %%r11, %0" : "+r"(b) : "r"(tenth)); // unset-register
    asm volatile("addq %[step], %[sum]" : [sum] "=r"(b) : "[sum]"(b), [step] "r"(a));
    asm volatile("{addq %1, %0|add %0, %1}" : "+r"(b) : "r"(a));
    asm volatile(".intel_syntax noprefix; xor ebx, ebx; .att_syntax" : :); // clobbered-register
    asm volatile("prefetcht0 %a0" : : "p"(p));
    asm volatile("leaq %P1(%%rip), %0" : "=r"(a) : "i"(work));
    asm volatile("lock; incq %0" : "+m"(*p));
    asm volatile(".byte 0x66; clflush %0" : "+m"(*p));
    asm volatile("rep; bsfq %1, %0" : "=r"(a) : "rm"(b));
    asm volatile(".irp r, %0, %1; incq \\r; .endr" : "+r"(a) : "r"(b)); // clobbered-input
    asm volatile("# %0 is only named here" : : "X"(a));
}

void unreadable(u64 a)
{
    asm volatile("frobnicate %0" : "+r"(a)); // not-analysed
    asm volatile(".include \"macros.s\"" : :); // not-analysed
    asm volatile(".byte 0x0f" : :); // not-analysed
    asm volatile(".byte 0x0f, 0x04" : :); // not-analysed
}
