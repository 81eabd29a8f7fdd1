// target: x86_64
// correct code: no findings
// Data and fix-up code in other sections are not on the fall-through path, and control returns.
#include <stdint.h>

int guarded_load(const uint32_t *src, uint32_t *out)
{
    int error = 0;
    uint32_t value;
    __asm__ volatile("1: movl %[src], %[value]\n"
                     "2:\n\t"
                     ".pushsection .text.recover, \"ax\"\n"
                     "3: movl $-1, %[error]\n\t"
                     "xorl %[value], %[value]\n\t"
                     "jmp 2b\n\t"
                     ".popsection\n\t"
                     ".pushsection recover_table, \"a\"\n\t"
                     ".balign 4\n\t"
                     ".long 1b - ., 3b - .\n\t"
                     ".popsection"
                     : [error] "+r"(error), [value] "=r"(value)
                     : [src] "m"(*src)
                     : "cc");
    *out = value;
    return error;
}

int tracing_enabled(void)
{
    __asm__ goto("1: .byte 0x0f, 0x1f, 0x44, 0x00, 0x00\n\t"
                 ".pushsection patch_table, \"a\"\n\t"
                 ".balign 4\n\t"
                 ".long 1b - ., %l[enabled] - .\n\t"
                 ".popsection"
                 :
                 :
                 :
                 : enabled);
    return 0;
enabled:
    return 1;
}
