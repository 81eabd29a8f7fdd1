// target: x86
// correct code: no findings
// A memory clobber covers the buffer that the kernel fills.
#include <stdint.h>

int next_byte(int fd)
{
    uint8_t byte = 0;
    int got;
    __asm__ volatile("int $0x80" : "=a"(got) : "0"(3), "b"(fd), "c"(&byte), "d"(1) : "memory");
    return got == 1 ? byte : -1;
}
