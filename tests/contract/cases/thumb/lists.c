// A list has its registers in the order of their numbers, which the compiler chooses.
typedef float v4 __attribute__((vector_size(16)));
void use(int);

void general(int *p, int *q, long long wide)
{
    int x, y;
    asm("ldm %2, {%0, %1}" : "=r"(x), "=r"(y) : "r"(q) : "memory"); use(x - y); // bad-constraint
    asm volatile("stm %2, {%0, %1}" : : "r"(x), "r"(y), "r"(q) : "memory"); // bad-constraint
    asm volatile("mov r4, #0; stm %1, {%0, r4}" : : "r"(x), "r"(q) : "r4", "memory"); // bad-constraint
    asm volatile("mov lr, #0; stm %1, {%0, lr}" : : "l"(x), "r"(q) : "lr", "memory");
    asm volatile("stm %1, {%0, %H0}" : : "r"(wide), "r"(q) : "memory");
    asm volatile("ldm %2, {%0, %1}; stm %3, {%0, %1}" : "=&r"(x), "=&r"(y) : "r"(q), "r"(p) : "memory"); // bad-constraint:note
    register int low asm("r4"), high asm("r5");
    asm("ldm %2, {%0, %1}" : "=r"(low), "=r"(high) : "r"(q) : "memory"); use(low - high);
}

__attribute__((target("fpu=neon"))) void vector(float *p)
{
    v4 a, b;
    asm volatile("vld1.32 {%e0, %f0}, [%1]" : "=w"(a) : "r"(p) : "memory");
    asm volatile("vld1.32 {%q0}, [%1]" : "=w"(a) : "r"(p) : "memory");
    asm volatile("vld1.32 %h0, [%1]" : "=w"(a) : "r"(p) : "memory");
    asm volatile("vld1.32 {%q0, %q1}, [%2]" : "=w"(a), "=w"(b) : "r"(p) : "memory"); // bad-constraint
}
