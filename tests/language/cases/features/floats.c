/* Floating and vector operands. */
#include "case.h"
#pragma inlay targets(x86_64, x86, aarch64, thumb, riscv64)

typedef uint32_t Lanes __attribute__((vector_size(16)));

APART float add_floats(float a, float b)
{
    asm {
        [x86_64, x86] addss {a}, {b}
        [aarch64]     fadd {a}, {a}, {b}
        [thumb]       vadd.f32 {a}, {a}, {b}
        [riscv64]     fadd.s {a}, {a}, {b}
    }
    return a;
}

APART double square_and_add(double a, double b)
{
    HOLD_EVERY_REGISTER;
    asm {
        [x86_64, x86] tmp t : freg; movapd {t}, {b}; mulsd {t}, {t}; addsd {a}, {t}
        [aarch64]     tmp t : freg; fmul {t:d}, {b}, {b}; fadd {a}, {a}, {t:d}
        [thumb]       tmp t : freg; vmul.f64 {t}, {b}, {b}; vadd.f64 {a}, {a}, {t}
        [riscv64]     tmp t : freg; fmul.d {t}, {b}, {b}; fadd.d {a}, {a}, {t}
    }
    CHECK_EVERY_REGISTER;
    return a;
}

APART double widen_float(float narrow)
{
    double wide;
    asm {
        [x86_64, x86] cvtss2sd {wide}, {narrow}
        [aarch64]     fcvt {wide}, {narrow}
        [thumb]       vcvt.f64.f32 {wide}, {narrow}
        [riscv64]     fcvt.d.s {wide}, {narrow}
    }
    return wide;
}

APART uint32_t bits_of_float(float real)
{
    uint32_t bits;
    asm {
        [x86_64, x86] in real : freg; movd {bits}, {real}
        [aarch64]     in real : freg; fmov {bits}, {real}
        [thumb]       in real : freg; vmov {bits}, {real}
        [riscv64]     in real : freg; fmv.x.w {bits}, {real}
    }
    return bits;
}

APART Lanes add_loaded(Lanes sum, const uint32_t *numbers)
{
    Lanes loaded;
    asm {
        [x86_64, x86] movdqu {loaded}, [{numbers}]; paddd {sum}, {loaded}
        [aarch64]     ld1 {{loaded}.4s}, [{numbers}]; add {sum}.4s, {sum}.4s, {loaded}.4s
        [else] c { __builtin_memcpy(&loaded, numbers, sizeof loaded); sum += loaded; }
    }
    return sum;
}

/* The other three lanes are kept. */
APART Lanes set_first_lane(Lanes old, uint32_t value)
{
    Lanes lanes = old + 1;
    asm {
        [x86_64, x86] movd xmm7, {value}; movss {lanes}, xmm7
        [aarch64]     ins {lanes}.s[0], {value}
        [else] c { lanes[0] = value; }
    }
    return lanes;
}

int main(void)
{
    float one = (float)(int)opaque(1);
    assert(add_floats(one, 0.5f) == 1.5f);
    assert(square_and_add(one, 3) == 10);
    assert(widen_float(one / 4) == 0.25);
    assert(bits_of_float(one) == 0x3f800000);

    const uint32_t numbers[] = {10, 20, 30, 40};
    Lanes lanes = {1, 2, 3, (uint32_t)opaque(4)};
    lanes = set_first_lane(add_loaded(lanes, numbers), 7);
    assert(lanes[0] == 7 && lanes[1] == 23 && lanes[3] == 45);
    return 0;
}
