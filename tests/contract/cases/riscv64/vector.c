// flags: -march=rv64gcv
// vsetvli says how many registers an operand covers.
void groups(char *p, long n)
{
    asm volatile("vsetvli zero, %0, e8, m1, ta, ma" : : "r"(n) : "vl"); // clobbered-register
    asm volatile("vsetvli zero, %1, e8, m2, ta, ma; vle8.v v8, (%0); vse8.v v8, (%0)" : : "r"(p), "r"(n) : "vl", "vtype", "v8", "v9", "memory");
    asm volatile("vsetvli zero, %1, e8, m2, ta, ma; vle8.v v8, (%0)" : : "r"(p), "r"(n) : "vl", "vtype", "v8", "memory"); // clobbered-register
    asm volatile("vsetvli zero, %1, e8, mf2, ta, ma; vle16.v v8, (%0)" : : "r"(p), "r"(n) : "vl", "vtype", "v8", "memory");
    asm volatile("vsetvli zero, %0, e8, m1, ta, ma; vid.v v2; vwadd.vv v8, v2, v2" : : "r"(n) : "vl", "vtype", "v2", "v8"); // clobbered-register
    asm volatile("vsetvli zero, %0, e8, m8, ta, ma; vmclr.m v0" : : "r"(n) : "vl", "vtype", "v0");
    asm volatile("vlseg2e8.v v8, (%0)" : : "r"(p) : "v8", "memory"); // clobbered-register
    asm volatile("vle8.v v8, (%0)" : : "r"(p) : "v8", "memory");
    asm volatile("vle8.v v8, (%0)" : : "r"(p) : "v8"); // memory-read
    asm volatile("vid.v v8; vse8.v v8, (%0), v0.t" : : "r"(p) : "v8", "memory"); // unset-register
}
