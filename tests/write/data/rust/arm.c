/* The registers that Rust refuses on Arm and Thumb, as operands and as clobbers. */
#include "../llvm/common.h"

static int jumps(long value)
{
    register long base __asm__("r6") = value;
    __asm__ goto("cmp %0, #0; beq %l[zero]" : : "r"(base) : "cc" : zero);
    return 1;
zero:
    return 0;
}

int main(void)
{
    register long base __asm__("r6") = 20;
    long sum;
    __asm__("add %1, %1, %1; add %0, %1, %2" : "=r"(sum), "+&r"(base) : "r"(2L));
    CHECK(base == 40 && sum == 42);
    __asm__("add r6, %1, %1; add r9, r6, %1; add %0, r6, r9" : "=r"(sum) : "r"(sum) : "r6", "r9");
    CHECK(sum == 210);
    CHECK(jumps(5) == 1 && jumps(0) == 0);
    return 0;
}
