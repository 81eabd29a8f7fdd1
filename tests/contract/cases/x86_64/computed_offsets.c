// Accesses through an index, in a loop, repeated, or under a mask.
typedef unsigned long u64;
typedef unsigned char u8;
typedef int v4 __attribute__((vector_size(16)));
#define WORDS(p, count) (*(u64(*)[count])(p))

void indices(u64 *p, u64 i, u8 byte)
{
    u64 r;
    asm volatile("movq %2, %0; andq $3, %0; movq (%1,%0,8), %0" : "=&r"(r) : "r"(p), "r"(i), "m"(WORDS(p, 4)));
    asm volatile("movq %2, %0; andq $3, %0; movq (%1,%0,8), %0" : "=&r"(r) : "r"(p), "r"(i), "m"(WORDS(p, 3))); // memory-read
    asm volatile("movq %2, %0; andl $3, %k0; movq -8(%1,%0,8), %0" : "=&r"(r) : "r"(p), "r"(i), "m"(WORDS(p, 4))); // memory-read
    asm volatile("movq %2, %0; andq $3, %0; shlq $3, %0; addq %1, %0; movq (%0), %0" : "=&r"(r) : "r"(p), "r"(i), "m"(WORDS(p, 3))); // memory-read
    asm volatile("movq %2, %0; andq $3, %0; cmpq $3, %0; je 1f; movq (%1,%0,8), %0; 1:" : "=&r"(r) : "r"(p), "r"(i), "m"(WORDS(p, 3))); // memory-read:note
    asm volatile("movq %2, %0; shrq $62, %0; movq (%1,%0,8), %0" : "=&r"(r) : "r"(p), "r"(i), "m"(WORDS(p, 4)));
    asm volatile("movzbl %2, %k0; movq (%1,%0,8), %0" : "=&r"(r) : "r"(p), "r"(byte), "m"(WORDS(p, 256)));
    asm volatile("movzbl %2, %k0; movq (%1,%0,8), %0" : "=&r"(r) : "r"(p), "r"(byte), "m"(WORDS(p, 16))); // memory-read:note
    asm volatile("movq (%1,%2,8), %0" : "=r"(r) : "r"(p), "r"(i), "m"(WORDS(p, 2))); // memory-read:note
    asm volatile("movq (%1,%2,8), %0" : "=r"(r) : "r"(p), "r"(i), "m"(WORDS(p + 1, 2))); // memory-read:note
    asm volatile("movq (%1,%2,8), %0" : "=r"(r) : "r"(p), "r"(i), "m"(*p)); // memory-read
    asm volatile("movq (%1,%2,8), %0" : "=r"(r) : "r"(p), "r"(i), "m"(WORDS(p, )));
    asm volatile("movq -8(%1), %0" : "=r"(r) : "r"(p), "m"(WORDS(p, ))); // memory-read
    asm volatile("andb $7, %0; xlat" : "+&a"(byte) : "b"(p), "m"(*p));
    asm volatile("andb $15, %0; xlat" : "+&a"(byte) : "b"(p), "m"(*p)); // memory-read
    asm volatile("andq $127, %1; btsq %1, %0" : "+m"(WORDS(p, 2)), "+&r"(i));
    asm volatile("andq $127, %1; btsq %1, %0" : "+m"(*p), "+&r"(i)); // memory-read memory-write
    asm volatile("btq %1, %0" : : "m"(byte), "r"(i)); // memory-read
}

void loops(u64 *p, u64 n)
{
    u64 r, k;
    asm volatile("movq %2, %0; movl $3, %k1; 1: incq (%0); addq $8, %0; decq %1; jnz 1b" : "=&r"(r), "=&r"(k) : "r"(p), "m"(WORDS(p, 3))); // memory-write
    asm volatile("movq %2, %0; movl $3, %k1; 1: cmpq $0, (%0); addq $8, %0; decq %1; jnz 1b" : "=&r"(r), "=&r"(k) : "r"(p), "m"(WORDS(p, 2))); // memory-read
    asm volatile("xorl %k0, %k0; 1: cmpq $0, (%1,%0,8); incq %0; cmpq $4, %0; jb 1b" : "=&r"(k) : "r"(p), "m"(WORDS(p, 4)));
    asm volatile("xorl %k0, %k0; 1: cmpq $0, (%1,%0,8); incq %0; cmpq $4, %0; jbe 1b" : "=&r"(k) : "r"(p), "m"(WORDS(p, 4))); // memory-read
    asm volatile("movl $3, %k0; 1: cmpq $0, (%1,%0,8); decq %0; jns 1b" : "=&r"(k) : "r"(p), "m"(WORDS(p, 4)));
    asm volatile("movl $4, %k0; 1: cmpq $0, -8(%1,%0,8); loop 1b" : "=&c"(k) : "r"(p), "m"(WORDS(p, 4)));
    asm volatile("movl $4, %k0; 1: cmpq $0, (%1,%0,8); loop 1b" : "=&c"(k) : "r"(p), "m"(WORDS(p, 4))); // memory-read
    asm volatile("movq %2, %0; leaq 32(%2), %1; 1: cmpq $0, (%0); addq $8, %0; cmpq %1, %0; jb 1b" : "=&r"(r), "=&r"(k) : "r"(p), "m"(WORDS(p, 4)));
    asm volatile("xorl %k0, %k0; 1: cmpq $0, (%1,%0,8); je 2f; incq %0; cmpq $4, %0; jne 1b; 2:" : "=&r"(k) : "r"(p), "m"(WORDS(p, 4)));
    asm volatile("movq %2, %0; 1: cmpq $0, (%0); addq $8, %0; decq %1; jnz 1b" : "=&r"(r), "+&r"(n) : "r"(p), "m"(*p)); // memory-read
    asm volatile("movq %2, %0; 1: cmpq $0, (%0); addq $8, %0; decq %1; jnz 1b" : "=&r"(r), "+&r"(n) : "r"(p), "m"(WORDS(p, 4))); // memory-read:note
    asm volatile("movq %1, %0; 1: cmpq $0, (%0); je 2f; addq $8, %0; jmp 1b; 2:" : "=&r"(r) : "r"(p), "m"(*p)); // memory-read
    asm volatile("movq %1, %0; 1: cmpq $0, (%0); addq $8, %0; jmp 1b" : "=&r"(r) : "r"(p), "m"(WORDS(p, 99999))); // memory-read:note
}

void repeats(u64 *p, u64 *q, u64 n)
{
    asm volatile("movq %0, %%rsi; movq %1, %%rdi; movl $3, %%ecx; rep movsq" : : "r"(p), "r"(q), "m"(WORDS(p, 2)) : "rsi", "rdi", "rcx"); // memory-read memory-write
    asm volatile("movq %0, %%rdi; movl $3, %%ecx; repne scasq" : : "r"(p), "a"(0L), "m"(WORDS(p, 3)) : "rdi", "rcx");
    asm volatile("movq %0, %%rdi; movl $-1, %%ecx; repne scasq" : : "r"(p), "a"(0L), "m"(WORDS(p, 3)) : "rdi", "rcx"); // memory-read:note
    asm volatile("movq %2, %%rdi; rep stosq" : "+m"(*p), "+&c"(n) : "r"(p), "a"(0L) : "rdi"); // memory-write
    asm volatile("movq %2, %%rdi; rep stosq" : "=m"(WORDS(p, 4)), "+&c"(n) : "r"(p), "a"(0L) : "rdi"); // memory-write:note unset-output:note
    asm volatile("leaq 16(%1), %%rdi; movl $3, %%ecx; std; rep stosq; cld" : "=m"(WORDS(p, 3)) : "r"(p), "a"(0L) : "rdi", "rcx");
    asm volatile("leaq 16(%1), %%rdi; movl $4, %%ecx; std; rep stosq; cld" : "=m"(WORDS(p, 3)) : "r"(p), "a"(0L) : "rdi", "rcx"); // memory-write
}

void filling(u64 *p, u64 i)
{
    u64 k;
    asm volatile("andq $3, %1; movq $0, (%2,%1,8)" : "=m"(WORDS(p, 4)), "+&r"(i) : "r"(p)); // unset-output
    asm volatile("andq $3, %1; movq $0, (%2,%1,8)" : "+m"(WORDS(p, 4)), "+&r"(i) : "r"(p));
    asm volatile("movl $4, %k1; 1: movq $0, -8(%2,%1,8); decq %1; jnz 1b" : "=m"(WORDS(p, 4)), "=&r"(k) : "r"(p));
    asm volatile("movl $3, %k1; 1: movq $0, -8(%2,%1,8); decq %1; jnz 1b" : "=m"(WORDS(p, 4)), "=&r"(k) : "r"(p)); // unset-output
    asm volatile("movl $3, %k1; 1: movq $0, -8(%2,%1,8); decq %1; jnz 1b" : "=m"(WORDS(p, 4)), "=&r"(k) : "r"(p), "m"(p[3]));
    asm volatile("movl $4, %k1; 1: movq $0, -8(%2,%1,8); cmpq $0, (%2); decq %1; jnz 1b" : "=m"(WORDS(p, 4)), "=&r"(k) : "r"(p)); // unset-output
    asm volatile("movq $0, (%1); incq (%1)" : "=m"(WORDS(p, )) : "r"(p));
    asm volatile("movq $0, (%1); incq 8(%1)" : "=m"(WORDS(p, )) : "r"(p)); // unset-output
    asm volatile("testq %2, %2; jz 1f; movq $0, (%1); 1: incq (%1)" : "=m"(WORDS(p, )) : "r"(p), "r"(i)); // unset-output
    asm volatile("movq $0, (%1,%2,8); incq (%1)" : "=m"(WORDS(p, )) : "r"(p), "r"(i)); // unset-output:note
    asm volatile("movq %1, %%rdi; movl $512, %%ecx; rep stosq" : "=m"(WORDS(p, 512)) : "r"(p), "a"(0L) : "rdi", "rcx");
    asm volatile("movq %1, %%rdi; movl $511, %%ecx; rep stosq" : "=m"(WORDS(p, 512)) : "r"(p), "a"(0L) : "rdi", "rcx"); // unset-output
    asm volatile("movq %1, %%rdi; xorl %%ecx, %%ecx; rep stosq" : "=m"(*p) : "r"(p), "a"(0L) : "rdi", "rcx"); // unset-output
    asm volatile("fxsave %0" : "=m"(WORDS(p, 64)));
}

__attribute__((target("avx2"))) void masks(u64 *p, v4 mask, v4 v)
{
    asm volatile("vpmaskmovd %3, %2, (%1)" : "+m"(WORDS(p, 2)) : "r"(p), "x"(mask), "x"(v));
    asm volatile("vpmaskmovd %3, %2, (%1)" : "+m"(*p) : "r"(p), "x"(mask), "x"(v)); // memory-write:note
    asm volatile("vpmaskmovd %3, %2, (%1)" : "=m"(WORDS(p, 2)) : "r"(p), "x"(mask), "x"(v)); // unset-output
}

__attribute__((target("avx512f,avx512vl"))) void scatter(u64 *p, v4 indices, v4 v)
{
    asm volatile("kxnorw %%k1, %%k1, %%k1; vpscatterdd %3, (%1,%2,4)%{%%k1%}" : "=m"(WORDS(p, 2)) : "r"(p), "x"(indices), "x"(v) : "k1"); // memory-write:note unset-output:note
}
