// target: x86
// correct code: no findings
// The flags travel in a variable and each statement leaves esp as it found it.
#include <stdint.h>

#define LOCK(f) __asm__ volatile("pushfl\n\tpopl %0\n\tcli" : "=r"(f) : : "memory")
#define UNLOCK(f) __asm__ volatile("pushl %0\n\tpopfl" : : "r"(f) : "cc", "memory")

void bump(uint32_t *counter)
{
    uint32_t flags;
    LOCK(flags);
    *counter += 1;
    UNLOCK(flags);
}
