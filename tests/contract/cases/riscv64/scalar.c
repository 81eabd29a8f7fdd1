// Registers, widths, memory, control registers and calls.
typedef unsigned long u64;
void use(u64);
void callee(void);
u64 global;

void registers(u64 a, u64 b, double d, float f)
{
    u64 r;
    asm volatile("li t0, 0x123456789" : :); // clobbered-register
    asm volatile("add zero, %0, %0; mv %0, %0" : : "r"(a));
    asm volatile("addi %0, %0, 1" : : "r"(a)); // clobbered-input
    asm volatile("addi sp, sp, -16; sd s1, 8(sp); li s1, 1; ld s1, 8(sp); addi sp, sp, 16" : :);
    asm volatile("addi sp, sp, -16; sw s1, 8(sp); lw s1, 8(sp); addi sp, sp, 16" : :); // clobbered-register
    asm volatile("addi sp, sp, -16" : :); // unbalanced-stack
    asm volatile("fadd.d ft0, %0, %0" : : "f"(d)); // clobbered-register
    asm volatile("sd %0, global, t0" : : "r"(a) : "memory"); // clobbered-register
    asm("fadd.s %0, %1, %1" : "=f"(f) : "f"(f)); use(f);
    asm("mv %0, tp" : "=r"(r)); use(r);
    asm("xor %0, t0, t0" : "=r"(r)); use(r);
    asm("slli %0, %1, 1; add %0, %0, %2" : "=r"(r) : "r"(a), "r"(b)); use(r); // early-clobber
    asm("add%i2 %0, %z1, %2" : "=r"(r) : "rJ"(0L), "rI"(b)); use(r);
    asm(".insn r OP, 0, 0, %0, %1, t3" : "=r"(r) : "r"(a)); use(r); // unset-register
    asm("addi %0, %1, %2" : "=r"(r) : "r"(a), "i"(2048)); use(r); // bad-constraint
    asm("c.mv %0, %1; c.and %0, %0" : "=r"(r) : "r"(a)); use(r); // bad-constraint
}

void widths(unsigned narrow, unsigned char byte, u64 a)
{
    u64 r;
    asm("srliw %0, %1, 3" : "=r"(r) : "r"(narrow)); use(r);
    asm("slli %0, %1, 32; srli %0, %0, 32" : "=r"(r) : "r"(narrow)); use(r);
    asm("zext.w %0, %1" : "=r"(r) : "r"(narrow)); use(r);
    asm("add %0, %1, %1" : "=r"(narrow) : "r"(narrow)); use(narrow);
    asm("srl %0, %1, %2" : "=r"(r) : "r"(a), "r"(byte)); use(r);
    asm("sltu %0, %1, %2" : "=r"(r) : "r"(narrow), "r"(a)); use(r); // operand-width
}

void memory(u64 *p, u64 a)
{
    u64 r;
    asm volatile("amoadd.d %0, %2, %1" : "=r"(r), "+A"(*p) : "r"(a));
    asm volatile("amoadd.d %0, %2, %1" : "=r"(r), "+m"(*p) : "r"(a)); // bad-constraint
    asm("ld %0, %1" : "=r"(r) : "m"(*p)); use(r);
    asm("ld %0, 0(%1)" : "=r"(r) : "r"(p)); use(r); // memory-read
    asm volatile("cbo.zero (%0)" : : "r"(p)); // memory-write
    asm volatile("prefetch.w 32(%0)" : : "r"(p));
    asm("1: auipc %0, %%pcrel_hi(global); addi %0, %0, %%pcrel_lo(1b)" : "=r"(r)); use(r);
}

void ordering(u64 a, double d)
{
    u64 r;
    asm("rdtime %0" : "=r"(r)); use(r); // missing-volatile
    asm("csrr %0, mhartid" : "=r"(r)); use(r);
    asm("frflags %0" : "=r"(r)); use(r); // missing-volatile
    asm volatile("fence rw, rw" : :); // missing-barrier
    asm volatile("csrci mstatus, 8" : :); // missing-barrier
    asm volatile("csrs sstatus, %0" : : "r"(2L)); // missing-barrier
    asm volatile("csrs sstatus, %0" : : "r"(0x6000L));
    asm volatile("csrs sstatus, %0" : : "r"(a));
    asm("fcvt.l.d %0, %1, rtz" : "=r"(r) : "f"(d)); use(r);
}

void calls(u64 a)
{
    register long number asm("a7") = 172;
    register long result asm("a0");
    asm volatile("ecall" : "=r"(result) : "r"(number));
    asm volatile("ecall" : : "r"(number)); // clobbered-register
    asm volatile("jal t0, callee" : : : "t0");
    asm volatile("jalr t0, %0" : : "r"(a)); // clobbered-register
    asm volatile("jal ra, callee" : : : "ra", "memory"); // clobbered-register
    asm volatile("la t0, 1f; jr t0; 1:" : : : "t0");
    asm volatile("beqz %0, callee" : : "r"(a)); // undeclared-jump
    asm goto("beqz %0, %l1" : : "r"(a) : : out);
    asm goto("li t0, 1; .insn j JAL, zero, %l0" : : : : out); // clobbered-register
    asm volatile(".insn i OP_IMM, 0, %0, %0, %%lo(global)" : : "r"(a)); // clobbered-input
out:;
}
