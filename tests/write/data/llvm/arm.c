/* One of each kind of operand, for Arm and Thumb. */
#include "common.h"

__attribute__((naked)) int seven(void)
{
    __asm__("movs r0, #7\n bx lr");
}

static int flags_on_edges(int32_t sum)
{
    int negative;
    __asm__ goto("adds %0, %0, #1; bvs %l[wrapped]" : "+r"(sum), "=@ccmi"(negative) : : : wrapped);
    return negative;
wrapped:
    return 10 + negative;
}

/* Divided syntax, and no `it`. */
static int old_spellings(void)
{
    static const unsigned char byte = 41;
    int value = 0;
    __asm__("cmp %0, #0; ldreqb %0, %1; addne %0, #100\n"
            ".rept 2\n addeq %0, #1\n.endr\n"
            "addeqs %0, %0, #2; moveq %0, #0"
            : "+&r"(value)
            : "m"(byte)
            : "cc");
    return value;
}

int main(void)
{
    int32_t sum = INT32_MAX;
    int32_t old;
    __asm__ goto("mov %1, %0; adds %0, %0, %2; bvs %l[wrapped]"
                 : "+&r"(sum), "=&r"(old)
                 : "r"(1)
                 : "cc"
                 : wrapped);
    return __LINE__;
wrapped:
    CHECK(sum == INT32_MIN && old == INT32_MAX);
    uint64_t product;
    __asm__("umull %Q0, %R0, %1, %2" : "=&r"(product) : "r"(1U << 31), "r"(6) : "lr");
    CHECK(product == 3ULL << 32);
    double wide = 1.5;
    float single = 2;
    Four four = {1, 2, 3, 4};
    __asm__("vadd.f64 %P0, %P0, %P0; vmul.f32 %1, %1, %1; vswp %e2, %f2; vmov.i32 q4, #0"
            : "+w"(wide), "+t"(single), "+w"(four)
            :
            : "q4");
    CHECK(wide == 3 && single == 4 && four[0] == 3);
    __asm__("ldr %0, %1; cmp %0, %2; it eq; addeq %0, %0, #3"
            : "=r"(sum)
            : "m"(counter), "I"(77)
            : "cc");
    CHECK(sum == 80 && seven() == 7);
    return flags_on_edges(INT32_MAX) != 11 || flags_on_edges(-1) != 0 || old_spellings() != 45;
}
