/* The registers that Rust refuses on RISC-V, as operands and as clobbers. */
#include "../llvm/common.h"

static int jumps(long value)
{
    register long base __asm__("s1") = value;
    __asm__ goto("beqz %0, %l[zero]" : : "r"(base) : : zero);
    return 1;
zero:
    return 0;
}

int main(void)
{
    register long base __asm__("s1") = 20;
    long sum;
    __asm__("add %1, %1, %1; add %0, %1, %2" : "=r"(sum), "+&r"(base) : "r"(2L));
    CHECK(base == 40 && sum == 42);
    __asm__("add s1, %1, %1; add s2, s1, %1; add %0, s1, s2" : "=r"(sum) : "r"(sum) : "s1", "s2");
    CHECK(sum == 210);
    CHECK(jumps(5) == 1 && jumps(0) == 0);
    return 0;
}
