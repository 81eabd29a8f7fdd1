// bsf and bsr leave their destination as it was when their source is zero.
typedef unsigned long u64;
void use(u64);

void zero_is_seen_to(u64 a, u64 b)
{
    u64 r;
    asm("bsfq %1, %0" : "=r"(r) : "rm"(a), "0"(-1L)); use(r);
    asm("bsfq %1, %0; cmovzq %2, %0" : "=&r"(r) : "rm"(a), "r"(b)); use(r);
    asm("bsrq %1, %0; jnz 1f; movq $-1, %0; 1:" : "=r"(r) : "rm"(a)); use(r);
    asm("bsrq %1, %0; jz 1f; incq %0; jmp 2f; 1: xorl %k0, %k0; 2:" : "=r"(r) : "rm"(a)); use(r);
    asm("bsrq %2, %1; movq $-1, %0; cmovnzq %1, %0" : "=r"(r), "=&r"(b) : "rm"(a)); use(r);
    asm("orq $1, %1; bsrq %1, %0" : "=r"(r), "+r"(a)); use(r);
    asm("bsfq %1, %0" : "=r"(r) : "r"(256L)); use(r);
}

void zero_is_assumed_away(u64 a, u64 b)
{
    u64 r;
    _Bool is_zero;
    asm("bsrq %1, %0; xorq $63, %0" : "=r"(r) : "rm"(a)); use(r); // unset-output:note
    asm("bsfq %2, %0" : "=r"(r), "=@ccz"(is_zero) : "rm"(a)); use(r + is_zero); // unset-output:note
    asm("bsfq %1, %0; cmovnzq %2, %0" : "=&r"(r) : "rm"(a), "r"(b)); use(r); // unset-output:note
    asm("bsfq %1, %0; cmpq $0, %2; cmovzq %2, %0" : "=&r"(r) : "r"(a), "r"(b)); use(r); // unset-output:note
    asm("bsfq %1, %0; jnz 1f; bsfq %2, %0; addq $64, %0; 1:" : "=&r"(r) : "r"(a), "r"(b)); use(r); // unset-output:note
    asm("bsfq %1, %%rax; movq %%rax, %0" : "=r"(r) : "r"(a) : "rax"); use(r);
}

void zero_is_expected(u64 a)
{
    u64 r;
    asm("bsfq %1, %0; jnz 1f; addq $64, %0; 1:" : "=r"(r) : "r"(a)); use(r); // unset-output
    asm("bsfq %1, %%rax; jnz 1f; incq %%rax; 1: movq %%rax, %0" : "=r"(r) : "r"(a) : "rax"); use(r); // unset-register
    asm("bsfq %1, %0" : "=r"(r) : "r"(0L)); use(r); // unset-output
}
