// The s, d and q registers overlap, and a structure or a lane moves only some of their bytes.
typedef unsigned char byte;
typedef int v2 __attribute__((vector_size(8)));
typedef int v4 __attribute__((vector_size(16)));
void use(const void *);

void overlap(byte *p)
{
    asm volatile("vld1.8 {d2, d3}, [%0]" : : "r"(p) : "q1", "memory");
    asm volatile("vld1.8 {q1}, [%0]" : : "r"(p) : "d2", "d3", "memory");
    asm volatile("vld1.8 {q1}, [%0]" : : "r"(p) : "d2", "memory"); // clobbered-register
    asm volatile("vld1.32 {d1[1]}, [%0]" : : "r"(p) : "s3", "memory");
    asm volatile("vld1.32 {d1[1]}, [%0]" : : "r"(p) : "s2", "memory"); // clobbered-register
    asm volatile("vld4.8 {d0, d2, d4, d6}, [%0]!" : "+r"(p) : : "d0", "d2", "d4", "d6", "memory");
    asm volatile("vld1.8 {d0}, [%0]!" : : "r"(p) : "d0", "memory"); // clobbered-input
    asm volatile("vpush {d8-d9}; vmov.i8 q4, #0; vpop {d8-d9}" : :);
}

void lanes(byte *p)
{
    asm volatile("vld1.32 {d0[0]}, [%0]; vmovl.u8 q0, d0; vst1.8 {d0}, [%0]" : : "r"(p) : "q0", "memory");
    asm volatile("vld1.32 {d0[0]}, [%0]; vmovl.u8 q0, d0; vst1.8 {d1}, [%0]" : : "r"(p) : "q0", "memory"); // unset-register
    asm volatile("vld1.8 {d0}, [%0]; vzip.8 d0, d1; vst1.8 {d0[0]}, [%0]" : : "r"(p) : "q0", "memory");
    asm volatile("vld1.8 {d0}, [%0]; vzip.8 d0, d1; vst1.8 {d0[1]}, [%0]" : : "r"(p) : "q0", "memory"); // unset-register
    asm volatile("veor q0, q1, q1; vst1.8 {q0}, [%0]" : : "r"(p) : "q0", "memory");
}

void operands(float f, double d, v2 a, v4 b)
{
    int flag;
    v4 r;
    asm("vsqrt.f32 %0, %1" : "=t"(f) : "t"(f)); use(&f);
    asm("vsqrt.f64 %P0, %P1" : "=w"(d) : "w"(d)); use(&d);
    asm("vsqrt.f64 %0, %1" : "=w"(d) : "w"(d)); use(&d); // bad-constraint
    asm("vmov %e0, %P1; vmov %f0, %P1" : "=&w"(r) : "w"(a)); use(&r);
    asm("vmov %e0, %P1" : "=w"(r) : "w"(a)); use(&r); // unset-output
    asm("vmul.i16 %q0, %q1, %P2[0]" : "=w"(r) : "w"(b), "w"(a)); use(&r); // bad-constraint
    asm("vmul.i16 %q0, %q1, %P2[0]" : "=w"(r) : "w"(b), "x"(a)); use(&r);
    asm("vcmp.f32 %1, #0; vmrs APSR_nzcv, fpscr" : "=@ccgt"(flag) : "t"(f)); use(&flag);
    asm volatile("vcmp.f32 %0, #0; vmrs APSR_nzcv, fpscr" : : "t"(f)); // clobbered-flags
}
