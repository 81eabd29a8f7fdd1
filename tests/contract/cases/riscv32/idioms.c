// On RV32 a register has 32 bits.
typedef unsigned u32;
void use(u32);

void words(u32 a, unsigned short h)
{
    u32 r, high, again;
    asm("srli %0, %1, 12" : "=r"(r) : "r"(a)); use(r);
    asm("srli %0, %1, 12" : "=r"(r) : "r"(h)); use(r); // operand-width
    asm volatile("1: rdcycleh %0; rdcycle %1; rdcycleh %2; bne %0, %2, 1b" : "=r"(high), "=r"(r), "=r"(again)); use(high + r);
    asm("addw %0, %1, %1" : "=r"(r) : "r"(a)); use(r); // bad-constraint
}
