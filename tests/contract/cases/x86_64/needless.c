// options: --refine
// Declarations that protect nothing, and ones that may be deliberate.
unsigned long refine(unsigned long a, unsigned long *p)
{
    asm("incq %0" : "+r"(a) : : "rbx"); // needless-clobber
    asm("decq %0" : "+r"(a) : : "memory"); // needless-clobber
    asm("negq %0" : "+r"(a) : : "cc");
    asm("addq (%1), %0" : "+r"(a) : "r"(p) : "memory");
    asm volatile("notq %0" : "+r"(a) : : "memory");
    asm volatile("" : : : "rbx", "memory");
    return a;
}
