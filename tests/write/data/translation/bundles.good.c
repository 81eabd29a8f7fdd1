// target: x86
// More memory operands than there are registers for their addresses.
#include <stdint.h>

static const uint32_t bundled_table[4] __attribute__((aligned(16))) = {3, 5, 7, 11};
static const uint8_t bundled_byte = 9;

uint32_t one_register_left(uint32_t a, uint32_t b, uint32_t *p)
{
    uint32_t saved;
    __asm__ volatile(
            "movl %2, %%esi; movl %%esi, %0; movl %3, %%edi; movzbl %4, %%ebx\n\t"
            "movl 4+%5, %%eax; mull %6; addl %%ebx, %%eax; addl %7, %%eax\n\t"
            "movl %%eax, (%%edi); xorl %%edx, %1"
            : "=m"(saved), "+m"(b)
            : "m"(a), "m"(p), "m"(bundled_byte), "m"(bundled_table), "m"(b), "m"(saved)
            : "eax", "ebx", "edx", "esi", "edi", "memory");
    return saved - b;
}

uint32_t beside_an_address(uint32_t a, uint32_t b, uint32_t c, uint32_t *p)
{
    __asm__("movl %2, %%eax; addl %3, %%eax; subl %4, %%eax; xchgl %%eax, %1; addl %%eax, %0"
            : "+m"(a), "+m"(*p)
            : "rm"(b), "rm"(c), "m"(bundled_table)
            : "eax", "ecx", "edx", "ebx");
    return a;
}
