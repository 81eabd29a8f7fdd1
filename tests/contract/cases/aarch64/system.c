// System registers, hints, calls and system calls.
typedef unsigned long u64;
void use(u64);

#define NUMBERS ".irp n,0,1,2,3,4,5,6,7\n.equ .Lnumber_x\\n, \\n\n.endr\n"
#define BY_NUMBER(opcode) NUMBERS ".inst " #opcode " | .Lnumber_%0"

void registers(u64 a)
{
    u64 r;
    asm("mrs %0, tpidr_el0" : "=r"(r)); use(r);
    asm("mrs %0, midr_el1" : "=r"(r)); use(r);
    asm("mrs %0, s3_0_c0_c7_7" : "=r"(r)); use(r);
    asm("mrs %0, cntvct_el0" : "=r"(r)); use(r); // missing-volatile
    asm("mrs %0, s3_1_c15_c2_0" : "=r"(r)); use(r); // missing-volatile
    asm(BY_NUMBER(0xd5380000) : "=r"(r)); use(r);
    asm(BY_NUMBER(0xd539f200) : "=r"(r)); use(r); // missing-volatile
    asm volatile(BY_NUMBER(0xd519f200) : : "r"(a));
    asm volatile(BY_NUMBER(0xd539f200) : : "r"(a)); // clobbered-input
    asm volatile("msr daifset, #2" : :); // missing-barrier
    asm volatile("msr daifset, #8" : :);
    asm volatile("dmb ish" : :); // missing-barrier
    asm volatile("msr midr_el1, %0" : : "r"(a)); // bad-constraint
    asm volatile("ptrue p0.b" : :); // not-analysed
}

void hints(u64 pointer)
{
    register u64 lr asm("x30") = pointer;
    asm("hint #7" : "+r"(lr)); use(lr);
    asm volatile("hint #25" : :); // clobbered-register
    asm volatile("bti c; nop; yield" : :);
}

#define GENERAL "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", \
    "x13", "x14", "x15", "x16", "x17", "x18", "x30", "cc", "memory"
#define VECTORS "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v16", "v17", "v18", "v19", "v20", \
    "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31"
#define HALF_KEPT "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15"

void calls(char *buffer)
{
    asm volatile("bl use" : : : GENERAL, VECTORS, HALF_KEPT);
    asm volatile("bl use" : : : GENERAL, VECTORS); // clobbered-register
    register long x8 asm("x8") = 63;
    register long x0 asm("r0") = 0;
    register char *x1 asm("x1") = buffer;
    asm volatile("svc #0" : "+r"(x0) : "r"(x8), "r"(x1) : "memory");
    asm volatile("svc #0" : "+r"(x0) : "r"(x8), "r"(x1)); // memory-write
    asm volatile("hvc #0" : "+r"(x0) : : "x1", "x2", "x3", "memory");
    asm volatile("hvc #0" : "+r"(x0) : : "memory"); // clobbered-register
    asm volatile("hvc #1; add %0, %0, x5" : "+r"(x0) : : "x5", "memory");
    asm volatile("hvc #1; cset %0, cs" : "+r"(x0) : : "cc", "memory");
    asm volatile("hvc #1; cset %0, cs" : "+r"(x0) : : "memory"); *buffer = x0; // unset-register
}
