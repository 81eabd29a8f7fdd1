/* The registers that Rust refuses on AArch64, as operands and as clobbers. */
#include "../llvm/common.h"

static int jumps(long value)
{
    register long base __asm__("x19") = value;
    __asm__ goto("cbz %0, %l[zero]" : : "r"(base) : "cc" : zero);
    return 1;
zero:
    return 0;
}

int main(void)
{
    register long base __asm__("x19") = 20;
    long sum;
    __asm__("add %1, %1, %1; add %0, %1, %2" : "=r"(sum), "+&r"(base) : "r"(2L));
    CHECK(base == 40 && sum == 42);
    __asm__("add x19, %1, %1; add x18, x19, %1; add %0, x19, x18"
            : "=r"(sum)
            : "r"(sum)
            : "x19", "x18");
    CHECK(sum == 210);
    CHECK(jumps(5) == 1 && jumps(0) == 0);
    return 0;
}
