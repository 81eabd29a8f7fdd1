// unrepaired: wrong value
// The callee works in ip, as it may, and replaces a value there.
#include "caller.h"
#include <t2_bl_ip_lr.c>

__attribute__((naked, used)) void remap_word(void)
{
    __asm__("add ip, r0, #1\n\t"
            "mov r0, ip\n\t"
            "bx lr");
}

CALLER int main(void)
{
    // This call makes the function save its return address.
    getppid();
    uint32_t kept = PATTERN;
    PLACE(kept, "ip");
    uint32_t result = remap(41);
    PLACE(kept, "ip");
    return kept != PATTERN || result != 42;
}
