// flags: -masm=intel
// Templates and operands follow the compiler's dialect.
void dialect(unsigned long a, unsigned long b, unsigned *p)
{
    asm volatile("add %0, %1" : "+rm"(a) : "re"(b));
    asm volatile("add %1, %0" : "+r"(a) : "r"(b)); // clobbered-input
    asm volatile("{addq %1, %0|add %0, %1}" : "+r"(a) : "r"(b));
    asm volatile("inc %0" : "+m"(*p));
    asm volatile("inc dword ptr [%0]" : : "r"(p)); // memory-read memory-write
}
