// Vectors are followed lane by lane.
typedef float v4 __attribute__((vector_size(16)));
void use(v4);

void lanes(v4 a, v4 b, float f, char *p)
{
    v4 r;
    asm("fmul %0.4s, %1.4s, %2.s[0]" : "=w"(r) : "w"(a), "w"(f)); use(r);
    asm("fmul %0.4s, %1.4s, %2.s[1]" : "=w"(r) : "w"(a), "w"(f)); use(r); // operand-width
    asm("fmla %0.4s, %1.4s, %2.4s" : "=w"(r) : "w"(a), "w"(b)); use(r); // unset-output
    asm("mul %0.8h, %1.8h, %2.h[3]" : "=w"(r) : "w"(a), "w"(b)); use(r); // bad-constraint
    asm("mul %0.8h, %1.8h, %2.h[3]" : "=w"(r) : "w"(a), "x"(b)); use(r);
    asm("mov %0.s[1], %1.s[0]" : "=w"(r) : "w"(f)); use(r); // unset-output
    asm("fadd %s0, %s1, %s1" : "=w"(r) : "w"(f)); use(r);
    asm("xtn %0.4h, %1.4s; xtn2 %0.8h, %2.4s" : "=w"(r) : "w"(a), "w"(b)); use(r); // early-clobber
    asm("xtn %0.4h, %1.4s; xtn2 %0.8h, %2.4s" : "=&w"(r) : "w"(a), "w"(b)); use(r);
    asm("ld1 {%0.16b}, [%1]" : "=w"(r) : "r"(p) : "memory"); use(r);
    asm volatile("ld2 {v0.8b, v1.8b}, [%0]; st1 {v0.8b}, [%0]" : : "r"(p) : "v0", "memory"); // clobbered-register
    asm volatile("ld1 {v0.s}[0], [%0]; uxtl v0.8h, v0.8b; str d0, [%0]" : : "r"(p) : "v0", "memory");
    asm volatile("ld1 {v0.s}[0], [%0]; uxtl v0.8h, v0.8b; str q0, [%0]" : : "r"(p) : "v0", "memory"); // unset-register
}

__attribute__((target("+nofp"))) void without_floating_point(void)
{
    asm volatile(".arch_extension simd; movi v0.16b, #0" : :);
}

__attribute__((target("+nosimd"))) void without_vectors(void)
{
    asm volatile(".arch_extension simd; movi v0.16b, #0" : :); // clobbered-register
}
