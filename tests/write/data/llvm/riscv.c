/* One of each kind of operand, for both widths of RISC-V. */
#include "common.h"

__asm__(".text\n.globl nine\nnine: li a0, 3\n mul a0, a0, a0\n ret");
int nine(void);

int main(void)
{
    long sum = -3;
    long old;
    __asm__ goto("mv %1, %0; addi %0, %0, %2; bltz %0, %l[negative]"
                 : "+&r"(sum), "=&r"(old)
                 : "I"(1)
                 :
                 : negative);
    return __LINE__;
negative:
    CHECK(sum == -2 && old == -3);
    register double pinned __asm__("fs1") = 1.5;
    float single = 2;
    __asm__("fadd.d %0, %0, %0; fmul.s %1, %1, %1; li ra, 0" : "+f"(pinned), "+f"(single) : : "ra");
    CHECK(pinned == 3 && single == 4);
    __asm__("amoadd.w %0, %z2, %1" : "=r"(sum), "+A"(counter) : "rJ"(3));
    CHECK(sum == 77 && counter == 80);
    __asm__("lla %0, %1; lw %0, 0(%0)" : "=r"(old) : "S"(&counter) : "memory");
    CHECK(old == 80 && nine() == 9);
    return 0;
}
