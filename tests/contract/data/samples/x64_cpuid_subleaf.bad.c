// target: x86_64
// expect: unset-register
// cpuid leaf 7 takes its sub-leaf from ecx, and nothing sets ecx.
#include <stdint.h>

uint32_t extended_features(void)
{
    uint32_t max_subleaf, bits;
    __asm__ volatile("cpuid" : "=a"(max_subleaf), "=b"(bits) : "a"(7) : "rcx", "rdx");
    return bits;
}
