// target: x86_64
// expect: memory-read memory-write
// Limbs are loaded and stored through pointer registers with no memory declared.
#include <stddef.h>
#include <stdint.h>

#define LIMB_STEP              \
    "movq (%[x]), %%rax\n\t"   \
    "mulq %[k]\n\t"            \
    "addq %[carry], %%rax\n\t" \
    "adcq $0, %%rdx\n\t"       \
    "addq %%rax, (%[acc])\n\t" \
    "adcq $0, %%rdx\n\t"       \
    "movq %%rdx, %[carry]\n\t" \
    "leaq 8(%[x]), %[x]\n\t"   \
    "leaq 8(%[acc]), %[acc]\n\t"

/* n is even. */
uint64_t addmul(uint64_t *acc, const uint64_t *x, size_t n, uint64_t k)
{
    uint64_t carry = 0;
    for (size_t i = 0; i < n; i += 2)
        __asm__ volatile(LIMB_STEP LIMB_STEP
                         : [carry] "+&r"(carry), [x] "+&r"(x), [acc] "+&r"(acc)
                         : [k] "r"(k)
                         : "rax", "rdx", "cc");
    return carry;
}
