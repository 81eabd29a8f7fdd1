/* One of each kind of operand, for AArch64. */
#include "common.h"

__asm__(".text\n.p2align 2\n.globl nine\nnine: mov w0, 9\n ret");
int nine(void);

int main(void)
{
    int32_t sum = INT32_MAX;
    int32_t old;
    int negative;
    __asm__ goto("mov %w1, %w0; adds %w0, %w0, %w3; b.vs %l[wrapped]"
                 : "+&r"(sum), "=&r"(old), "=@ccmi"(negative)
                 : "r"(1)
                 :
                 : wrapped);
    return __LINE__;
wrapped:
    CHECK(sum == INT32_MIN && old == INT32_MAX && negative == 1);
    register double pinned __asm__("d9") = 1.5;
    float single = 2;
    Four four = {1, 2, 3, 4};
    __asm__("fadd %d0, %d0, %d0; fmul %s1, %s1, %s1; add %2.4s, %2.4s, %2.4s; mov x30, 0"
            : "+w"(pinned), "+w"(single), "+w"(four)
            :
            : "x30", "v8");
    CHECK(pinned == 3 && single == 4 && four[3] == 8);
    __asm__("ldr %w0, %1; add %w0, %w0, %2" : "=r"(sum) : "Q"(counter), "I"(3));
    CHECK(sum == 80);
    long loaded;
    __asm__("adrp %0, %1; ldr %w0, [%0, :lo12:%1]" : "=r"(loaded) : "S"(&counter) : "memory");
    CHECK(loaded == 77 && nine() == 9);
    return 0;
}
