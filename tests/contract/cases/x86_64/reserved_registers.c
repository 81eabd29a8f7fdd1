// flags: -mgeneral-regs-only -mno-red-zone -ffixed-r15
// A register that the compiler cannot allocate needs no clobber, and keeps its value.
unsigned long kernel(char *p)
{
    unsigned long x, y;
    asm volatile("movdqu (%0), %%xmm0" : : "r"(p) : "memory");
    asm volatile("movdqu %%xmm0, 16(%0)" : : "r"(p) : "memory");
    asm volatile("incq %%r15; movq %%r15, %0" : "=r"(x));
    asm volatile("incq %%r14" : :); // clobbered-register
    asm volatile("pushfq; popq %0" : "=rm"(y));
    asm volatile("pushq %0; popfq" : : "rm"(y) : "memory");
    return x;
}
