// Registers that change, and registers that only seem to.
typedef unsigned long u64;
typedef unsigned u32;
typedef float v4 __attribute__((vector_size(16)));

void implicit_writes(u64 a, u64 b, u32 c)
{
    asm volatile("mulq %1" : "+a"(a) : "r"(b) : "cc"); // clobbered-register
    asm volatile("mulq %1" : "+a"(a) : "r"(b) : "rdx");
    asm volatile("mulb %b1" : "+a"(a) : "r"(b));
    asm volatile("cqto" : : "a"(a)); // clobbered-register
    asm volatile("movl $4, %%ecx; 1: loop 1b" : :); // clobbered-register
    asm volatile("lock cmpxchgq %2, %0" : "+m"(b) : "a"(a), "r"(a + 1)); // clobbered-input
    asm volatile("syscall" : "=a"(a) : "0"(39L) : "rcx"); // clobbered-register
    asm volatile("syscall" : "=a"(a) : "0"(39L) : "rcx", "r11");
    asm volatile("xorl %%eax, %%eax; lahf" : :); // clobbered-register
    asm volatile(".byte 0x0f, 0x01, 0xf9" : "=a"(a), "=d"(c)); // clobbered-register
    asm volatile("movb $1, %%bh" : :); // clobbered-register
    asm volatile("movl %%ebx, %%ebx" : :); // clobbered-register
    asm volatile("xorl %%ebp, %%ebp" : :); // clobbered-register
    asm volatile("movq $1, %rbx"); // clobbered-register
    asm volatile("pxor %%mm0, %%mm0; emms" : :); // clobbered-register machine-state:note
    asm volatile("pxor %%mm0, %%mm0; emms" : : : "mm0", "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)");
    asm volatile("kxnorw %%k0, %%k0, %%k1" : :);
}

void changed_inputs(u64 a, u64 b, u32 c, v4 v)
{
    asm volatile("shrq $1, %1; addq %1, %0" : "+&r"(a) : "r"(b)); // clobbered-input
    asm volatile("xchgq %1, %0" : "+m"(a) : "r"(b)); // clobbered-input
    asm volatile("xaddq %1, %0" : "+m"(a) : "r"(b)); // clobbered-input
    asm volatile("1: decl %0; jnz 1b" : : "r"(c)); // clobbered-input
    asm volatile("addps %0, %0" : : "x"(v)); // clobbered-input
    asm volatile("incq %0" : : "m"(a)); // clobbered-input
    asm volatile("incq %0" : : "m"(a) : "memory");
    asm volatile("incq %0" : : "rm"(a) : "memory"); // clobbered-input
    asm volatile("testl %0, %0; orq %1, %1" : : "r"(c), "r"(a));
}

void restored(u64 a, u64 b, u64 *p, v4 *v)
{
    u64 saved;
    asm volatile("addq $8, %0; subq $8, %0" : : "r"(a));
    asm volatile("addq $8, %0; subq $4, %0" : : "r"(a)); // clobbered-input
    asm volatile("addl $8, %k0; subl $8, %k0" : : "r"(a)); // clobbered-input
    asm volatile("incq %0; leaq -1(%0), %0" : : "r"(a));
    asm volatile("addq %1, %0; subq %1, %0" : : "a"(a), "c"(b));
    asm volatile("notq %0; notq %0" : : "r"(a));
    asm volatile("negq %0; negq %0" : : "r"(a));
    asm volatile("bswapq %0; movq %0, %1; bswapq %0" : : "r"(a), "m"(*p) : "memory"); // clobbered-input:note
    asm volatile("xorq %1, %0; xorq %1, %0" : : "a"(a), "c"(b));
    asm volatile("rolq $8, %0; rorq $8, %0" : : "r"(a));
    asm volatile("rolq $8, %0; rorq $7, %0" : : "r"(a)); // clobbered-input
    asm volatile("movq %%rbx, %0; movl $1, %%ebx; movq %0, %%rbx" : "=m"(saved));
    asm volatile("movq %%rbx, %0; movl $1, %%ebx; movq %0, %%rbx" : "=&S"(saved));
    asm volatile("movq %%rbx, %%xmm0; movl $1, %%ebx; movq %%xmm0, %%rbx" : : : "xmm0");
    asm volatile("movups %%xmm6, (%0); pxor %%xmm6, %%xmm6; movups (%0), %%xmm6" : : "r"(v) : "memory");
    asm volatile("movq %%xmm6, %%rax; pxor %%xmm6, %%xmm6; movq %%rax, %%xmm6" : : : "rax"); // clobbered-register
    asm volatile("movq %%rbx, %%rsi; movl $1, %%ebx; testq %0, %0; jz 1f; movq %%rsi, %%rbx; 1:" : : "a"(a) : "rsi"); // clobbered-register
    asm volatile("xchgq %%rbx, %q1; cpuid; xchgq %%rbx, %q1" : "=a"(a), "=&r"(b) : "0"(1L) : "rcx", "rdx");
    *p = b;
}

// A register that is restored may still be the one that an operand was given.
u64 borrowed(u64 a)
{
    u64 b;
    asm volatile("movq %%rbx, %%rsi; movl $1, %%ebx; movq %%rbx, %0; movq %%rsi, %%rbx" : "=r"(b) : : "rsi"); // clobbered-register
    a += b;
    asm volatile("movq %%rbx, %%rsi; movl $1, %%ebx; addq %1, %%rbx; movq %%rbx, %0; movq %%rsi, %%rbx" : "=a"(b) : "r"(a) : "rsi"); // clobbered-register
    asm volatile("movq %%rbx, %%rsi; movl $1, %%ebx; movq %%rsi, %%rbx; addq %1, %0" : "+&r"(b) : "r"(a) : "rsi");
    asm volatile("movq %%rbx, %%rsi; incq %0; movl $1, %%ebx; movq %%rsi, %%rbx" : "+r"(b) : : "rsi"); // clobbered-register
    asm volatile("negq %1; addq %2, %0; negq %1" : "+&r"(b) : "r"(a), "r"(a ^ b)); // clobbered-input
    asm volatile("negq %1; addq %1, %0; negq %1; addq %2, %0" : "+&r"(b) : "r"(a), "r"(a ^ b));
    return b;
}

void without_avx(void)
{
    asm volatile("vzeroupper" : :);
    asm volatile("vzeroall" : :); // clobbered-register
    asm volatile("vpxord %%zmm20, %%zmm20, %%zmm20" : :);
}

__attribute__((target("avx512f"))) void with_avx512(void)
{
    asm volatile("vzeroupper" : :); // clobbered-register
    asm volatile("vpxord %%zmm20, %%zmm20, %%zmm20" : :); // clobbered-register
    asm volatile("vpxord %%zmm20, %%zmm20, %%zmm20" : : : "xmm20");
    asm volatile("kxnorw %%k0, %%k0, %%k1" : :); // clobbered-register
}

__attribute__((target("general-regs-only"))) void without_vectors(void)
{
    asm volatile("pxor %%xmm0, %%xmm0" : :);
}

_Noreturn void never_back(u64 stack, void (*entry)(void))
{
    asm volatile("movq %0, %%rsp; xorl %%ebp, %%ebp; jmp *%1" : : "a"(stack), "c"(entry) : "memory");
    __builtin_unreachable();
}

_Noreturn void leave(void)
{
    for (;;)
        asm volatile("syscall" : : "a"(60), "D"(0));
}
