// flags: -march=rv32ec -mabi=ilp32e
// There are 16 registers, and the compiler keeps nothing in floating-point or vector ones.
void use(unsigned);

void registers(unsigned a, unsigned char byte)
{
    unsigned r;
    asm volatile("li a5, 1" : :); // clobbered-register
    asm volatile("li a6, 1" : :); // bad-constraint
    asm volatile("fmv.w.x ft0, %0; vsetvli zero, %0, e8, m1, ta, ma; vid.v v1" : : "r"(a));
    asm("srli %0, %1, 12" : "=r"(r) : "r"(a)); use(r);
    asm("andi %0, %1, 0xff" : "=r"(r) : "r"(byte)); use(r);
    asm("addw %0, %1, %1" : "=r"(r) : "r"(a)); use(r); // bad-constraint
}
