/* What Rust refuses on x86: rbx, esi, high bytes, some labels, and outputs beside labels. */
#include "../llvm/common.h"

__asm__(".intel_syntax noprefix\n.text\n.globl four\nfour: mov eax, 4\nret\n.att_syntax");
int four(void);

static int refused_registers(void)
{
    long a = 1, b = 2, c = 3, d = 4, source = 5, target = 6;
    __asm__("xchg %%eax, %%ebx; add %%ebx, %%esi" : "+a"(a), "+b"(b), "+S"(source));
    CHECK(a == 2 && b == 1 && source == 6);
    __asm__("mov %1, %%ebx; mov %%ebx, %%esi; lea 1(%%ebx, %%esi), %k0"
            : "=r"(a)
            : "r"(20)
            : "ebx", "esi");
    CHECK(a == 41);
    /* In 32 bits, no register is spare. */
    __asm__("add %0, %1; add %1, %2; add %2, %3; add %3, %4; add %4, %5; inc %0"
            : "+a"(a), "+b"(b), "+c"(c), "+d"(d), "+S"(source), "+D"(target));
    CHECK(a == 42 && b == 42 && c == 45 && d == 49 && source == 55 && target == 61);
    return 0;
}

static int jumps_with_refused_register(long value)
{
    __asm__ goto("cmp $1, %0; je %l[one]; ja %l[more]" : : "b"(value), "S"(value) : : one, more);
    return 0;
one:
    return 1;
more:
    return 2;
}

static int is_odd(int value)
{
    __asm__ goto("testl $1, %0; jnz %l[odd]" : : "r"(value) : : odd);
    return 0;
odd:
    return 1;
}

static int labels(void)
{
    int count = 3;
    int sum = 0;
    __asm__("1: addl $1, %1; decl %0; jz 10f; jmp 1b; 2: ud2\n10: jmp 2f; 1: ud2; 2:"
            : "+r"(count), "+r"(sum));
    CHECK(sum == 3);
    count = 4;
    __asm__("jmp start%=\nagain%=: addl $2, %1\nstart%=: decl %0; jns again%="
            : "+r"(count), "+r"(sum));
    CHECK(sum == 11);
    __asm__(".irp step, 1, 2\njmp 1f; ud2; 1: addl $\\step, %0\n.endr" : "+r"(sum));
    CHECK(sum == 14);
    __asm__("{addl $1, %0|add %0, 1} # %{braces%} and \"quotes\"" : "+r"(sum) : "r"(1), "x"(1.0F));
    __asm__(".intel_syntax noprefix; add eax, 5; .att_syntax" : "+a"(sum));
    CHECK(sum == 20 && four() == 4);
    return 0;
}

int main(void)
{
    int failed = refused_registers();
    for (int i = 0; i < 3; i++)
        CHECK(jumps_with_refused_register(i) == i && is_odd(i) == i % 2);
    return failed ? failed : labels();
}
