// target: x86
// expect: memory-write
// The kernel fills a buffer passed by address, and no memory is declared.
#include <stdint.h>

int next_byte(int fd)
{
    uint8_t byte = 0;
    int got;
    __asm__ volatile("int $0x80" : "=a"(got) : "0"(3), "b"(fd), "c"(&byte), "d"(1));
    return got == 1 ? byte : -1;
}
