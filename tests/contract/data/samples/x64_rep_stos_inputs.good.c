// target: x86_64
// correct code: no findings
// The pointer and the count are read-write operands.
#include <stddef.h>
#include <stdint.h>

void fill_words(uint32_t *dst, uint32_t value, size_t count)
{
    __asm__ volatile("rep stosl" : "+D"(dst), "+c"(count) : "a"(value) : "memory");
}
