// What differs in 32-bit mode: pairs, byte registers, no red zone and no SSE by default.
typedef unsigned long long u64;
typedef unsigned u32;
void use(u64);

void results_from_outside(u32 a, u32 b, unsigned char c)
{
    asm volatile("call thunk; movl %%edx, %0" : "=r"(b) : "a"(a) : "edx"); use(b);
    asm volatile("call thunk; movl %%edx, %0" : "=r"(b) : "a"(a)); use(b); // unset-register
    asm volatile("call thunk; setc %0" : "=q"(c) : "a"(a)); use(c);
    asm volatile("call work; movl %%ebx, %0" : "=r"(b) : : "eax", "ebx", "ecx", "edx", "memory"); use(b); // unset-register
    asm volatile("int $0x1a; movl %%edx, %0" : "=r"(b), "+a"(a) : : "ecx", "edx", "memory"); use(b);
    asm volatile("movl %%edx, %0; int $0x1a" : "=&r"(b), "+a"(a) : : "ecx", "edx", "memory"); use(b); // unset-register
    asm volatile("int $0x13; setc %0" : "=q"(c), "+a"(a) : : "memory"); use(c);
    asm volatile("vmcall; movl %%edx, %0" : "=r"(b), "+a"(a) : : "edx", "memory"); use(b);
    asm volatile("int $0x80; movl %%edx, %0" : "=r"(b), "+a"(a) : : "edx", "memory"); use(b); // unset-register
    asm volatile("int $0x80; setc %0" : "=q"(c), "+a"(a) : : "memory"); use(c); // unset-register
}

void pairs(u64 *p, u64 old, u32 a, u32 b)
{
    u64 r;
    asm volatile("rdtsc" : "=A"(r)); use(r);
    asm volatile("rdtsc" : "=A"(a)); // clobbered-register clobbered-register
    asm volatile("movl %1, %%eax" : "=A"(r) : "r"(b)); use(r); // unset-output
    asm volatile("lock cmpxchg8b %1" : "+A"(old), "+m"(*p) : "b"(a), "c"(b));
    asm volatile("lock cmpxchg8b %0" : "+m"(*p) : "A"(old), "b"(a), "c"(b)); // clobbered-input
}

void bytes(unsigned char c, unsigned char *p)
{
    asm volatile("xchgb %0, %1" : "+r"(c), "+m"(*p)); // bad-constraint
    asm volatile("xchgb %0, %1" : "+q"(c), "+m"(*p));
    asm volatile("incb %0" : "+r"(c) : : "esi", "edi", "ebp");
}

void stack(u32 a, u32 b)
{
    asm volatile("pushal; xorl %%eax, %%eax; cpuid; popal" : :);
    asm volatile("pushl %%ebx; pushl %%esi; movl $1, %%ebx; popl %%ebx; popl %%esi" : :); // clobbered-register clobbered-register
    asm volatile("pushl %%ebx; cpuid; movl %%ebx, %1; popl %%ebx" : "+a"(a), "=r"(b) : : "ecx", "edx"); use(b); // clobbered-register unset-register:note
    asm volatile("pushl %%ebx; cpuid; movl %%ebx, %1; popl %%ebx" : "+a"(a), "=S"(b) : : "ecx", "edx"); use(b); // unset-register:note
    asm volatile("pushl %1; popl %0" : "=m"(a) : "m"(b));
    asm volatile("pushl %0; call work" : : "r"(a) : "eax", "ecx", "edx", "memory"); // unbalanced-stack
    asm volatile("pushl %0; call work; addl $4, %%esp" : : "r"(a) : "eax", "ecx", "edx", "memory");
    asm volatile("call work" : : : "eax", "ecx", "memory"); // clobbered-register
    asm volatile("jmp 2f; 1: incl %0; ret; 2: call 1b; call 1b; call 1b" : : "r"(a)); // clobbered-input
    asm volatile("jmp 2f; 1: incl %0; ret; 2: call 1b; call 1b; call 1b" : "+r"(a));
    asm volatile("movl %%ebx, %0; xorl %%ebx, %%ebx; movl %0, %%ebx" : "=m"(b) : : "ebx");
    asm volatile("movl %%ecx, %0; xorl %%ecx, %%ecx; movl %0, %%ecx" : "=m"(b) : : "ecx");
    asm volatile("movl %%ecx, %0; xorl %%ecx, %%ecx" : "=m"(b) : : "ecx"); use(b); // unset-register
    asm volatile("enter $8, $1; leave" : :);
    asm volatile("enter $8, $2; leave" : :); // memory-read
    asm volatile("call 1f; 1: popl %0" : "=r"(a));
    asm volatile("pushfl; pushl %%cs; pushl $1f; iret; 1:" : : : "memory");
    asm volatile("pxor %%xmm0, %%xmm0" : :);
}

void direction(u32 a)
{
    asm volatile("std; testl %0, %0; jz 1f; cld; 1:" : : "r"(a)); // machine-state
    asm volatile("pushfl; std; popfl" : : : "memory");
    asm volatile("cld" : :);
}
