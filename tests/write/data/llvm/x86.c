/* One of each kind of operand, for both widths of x86. */
#include "common.h"

__asm__(".text\n.globl nine\nnine: movl $9, %eax\n ret");
int nine(void);

__attribute__((naked)) int seven(void)
{
    __asm__("movl $7, %eax\n ret");
}

static int branch(int32_t *value, int32_t step)
{
    int32_t sum = *value;
    int32_t old;
    char zero;
    __asm__ goto("movl %0, %1; addl %3, %0; jo %l[wrapped]; js %l[negative]"
                 : "+&r"(sum), "=&d"(old), "=@ccz"(zero)
                 : "r"(step)
                 :
                 : wrapped, negative);
    *value = sum ^ old;
    return zero;
wrapped:
    *value = sum + old;
    return 10 + zero;
negative:
    *value = sum - old;
    return 20 + zero;
}

static int floats(void)
{
    long double scaled;
    double sum = 1.5;
    float single = 2;
    __asm__("fyl2x" : "=t"(scaled) : "0"(8.0L), "u"(5.0) : "st(1)");
    CHECK(scaled == 15);
    __asm__("fadd %1, %0" : "+&t"(sum) : "f"(2.25F));
    CHECK(sum == 3.75);
    int32_t rounded;
    __asm__("fistpl %0" : "=m"(rounded) : "t"(sum) : "st");
    CHECK(rounded == 4);
    __asm__("mulss %1, %0" : "+x"(single) : "x"(3.0F));
    __asm__("addsd %0, %0" : "+x"(sum));
    CHECK(single == 6 && sum == 7.5);
    Four four = {1, 2, 3, 4};
    __asm__("pshufd %1, %0, %0" : "+x"(four) : "i"(0x1b));
    CHECK(four[0] == 4 && four[3] == 1);
    Two two = {1, 2};
    __asm__("paddd %1, %0" : "+y"(two) : "y"((Two){10, 20}));
    __asm__ volatile("emms" ::: "memory");
    CHECK(two[0] == 11 && two[1] == 22);
    return 0;
}

/* GNU as takes the size to be 32 bits. */
static uint64_t unsized(void)
{
    uint64_t word = UINT64_MAX;
    __asm__("mov $1, (%1); lock inc (%1)" : "+m"(word) : "r"(&word));
    return word;
}

int main(void)
{
    CHECK(unsized() == 0xffffffff00000002);
    int32_t value = INT32_MIN;
    CHECK(branch(&value, INT32_MIN) == 11 && value == INT32_MIN);
    value = 3;
    CHECK(branch(&value, -5) == 20 && value == -5);
    CHECK(branch(&value, 5) == 1 && value == -5);
    uint16_t half = 0x1234;
    __asm__("xchgb %b0, %h0" : "+Q"(half));
    CHECK(half == 0x3412);
    __asm__("jmp .Lover%=; .ascii \"$0 ${1} \\\\ \xc3\xa9\"\n.Lover%=: incl %0" : "+m"(counter));
    CHECK(counter == 78);
#ifdef __x86_64__
    __asm__("movl %c1(%%rip), %0" : "=r"(value) : "i"(&counter) : "memory");
#else
    uint64_t product;
    __asm__("mull %2" : "=A"(product) : "a"(1U << 31), "r"(6));
    CHECK(product == 3ULL << 32);
    __asm__("movl %c1, %0" : "=r"(value) : "i"(&counter) : "memory");
#endif
    CHECK(value == 78 && nine() == 9 && seven() == 7);
    return floats();
}
