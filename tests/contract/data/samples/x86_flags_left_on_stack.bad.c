// target: x86
// expect: unbalanced-stack
// One statement pushes and another pops, so esp is wrong for the C code in between.
#include <stdint.h>

#define LOCK() __asm__ volatile("pushfl\n\tcli" : : : "memory")
#define UNLOCK() __asm__ volatile("popfl" : : : "cc", "memory")

void bump(uint32_t *counter)
{
    LOCK();
    *counter += 1;
    UNLOCK();
}
