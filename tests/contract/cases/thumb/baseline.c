// flags: -march=armv6-m -mfloat-abi=soft
// GCC hands a Thumb-1 template over in divided syntax, where most instructions set the flags.
typedef unsigned u32;
void use(u32);

void divided(u32 a, u32 b)
{
    u32 r;
    asm("add %0, %1, %2" : "=l"(r) : "l"(a), "l"(b) : "cc"); use(r);
    asm("add %0, %1, %2" : "=l"(r) : "l"(a), "l"(b)); use(r); // clobbered-flags
    asm("lsl %0, %1, #2" : "=l"(r) : "r"(a) : "cc"); use(r); // bad-constraint
    asm(".syntax unified; mov %0, %1" : "=r"(r) : "r"(a)); use(r);
    asm("add %0, %1" : "+l"(a) : "I"(200) : "cc"); use(a);
    asm("add %0, %1" : "+l"(a) : "I"(256) : "cc"); use(a); // bad-constraint
}

void masks(u32 mask)
{
    asm("mrs %0, primask" : "=r"(mask)); use(mask); // missing-volatile
    asm volatile("msr primask, %0" : : "r"(mask)); // missing-barrier
    asm volatile("msr primask, %0" : : "r"(mask) : "memory");
    asm volatile("msr psp, %0" : : "r"(mask));
}

void lists(u32 *p, u32 a)
{
    asm volatile("ldm %0!, {%1}" : "+l"(p), "=l"(a) : : "memory");
    asm volatile("stm %0!, {%1}" : "+l"(p), "+l"(a) : : "memory");
}
