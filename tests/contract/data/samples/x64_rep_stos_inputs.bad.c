// target: x86_64
// expect: clobbered-input
// rep stos advances rdi and counts rcx down, yet both are input-only.
#include <stddef.h>
#include <stdint.h>

void fill_words(uint32_t *dst, uint32_t value, size_t count)
{
    __asm__ volatile("rep stosl" : : "D"(dst), "c"(count), "a"(value) : "memory");
}
