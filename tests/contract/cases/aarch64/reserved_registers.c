// flags: -mgeneral-regs-only -ffixed-x18
// A register that the compiler cannot allocate needs no clobber.
void kernel(char *p)
{
    asm volatile(".arch_extension simd; ld1 {v0.16b}, [%0]" : : "r"(p) : "memory");
    asm volatile("mov x18, %0" : : "r"(p));
    asm volatile("mov x17, %0" : : "r"(p)); // clobbered-register
}
