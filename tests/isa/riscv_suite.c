/* RISC-V in both widths, with and without compressed forms. */
#include "samples.h"

#include "isa/riscv/riscv.h"

#include "riscv_table.h"

#define EXTENSIONS "vh_zfh_zba_zbb_zbc_zbs_zicbom_zicbop_zicboz_zihintpause_zawrs_svinval"
#define FEATURES \
    "; .feature c zifencei v h zfh zba zbb zbc zbs zicbom zicbop zicboz zihintpause zawrs svinval"
#define VARIANT(name, bits, base, abi, head)                                        \
    {name,                                                                          \
     "riscv" bits base,                                                             \
     .assembler = "riscv64-linux-gnu-as -mno-relax -march=rv" bits base,            \
     .compiler = "riscv64-linux-gnu-gcc -mno-relax -march=rv" bits "gc -mabi=" abi, \
     .emulator = "qemu-riscv" bits " -cpu rv" bits                                  \
                 ",v=true,vext_spec=v1.0,vlen=128,Zfh=true,svinval=true",           \
     .llvm_triple = "riscv" bits,                                                   \
     .llvm_features = "+m,+a,+d,+c,+v,+h,+zicbom,+svinval",                         \
     .template_head = (head)}

static const Variant variants[] = {
    VARIANT("riscv64", "64", "g", "lp64d", NULL),
    VARIANT("riscv64c", "64", "gc" EXTENSIONS, "lp64d", ".arch riscv64" FEATURES),
    VARIANT("riscv32", "32", "g", "ilp32d", NULL),
    VARIANT("riscv32c", "32", "gc" EXTENSIONS, "ilp32d", ".arch riscv32" FEATURES),
    {0},
};

/* A vector instruction needs a length and a type, and a conditional store a reservation. */
static const char *prologue(Arena *arena, const char *line, uint64_t *seed)
{
    static const char *const groups[] = {"m1", "m1", "m1", "m1", "m2", "m4", "mf2"};
    if (strncmp(line, "sc.", strlen("sc.")) == 0)
        return format_text(arena, "lr.%c zero, %s", line[strlen("sc.")], strchr(line, '('));
    if (*line != 'v')
        return NULL;
    unsigned length = random_below(seed, 2) ? 31 : random_below(seed, 8);
    unsigned element = 8U << random_below(seed, 4);
    return format_text(arena, "vsetivli zero, %u, e%u, %s, tu, mu", length, element,
                       groups[random_below(seed, COUNT_OF(groups))]);
}

static const Exception never_chosen[] = {
    {"* *symbol*|* *callee*|l[ai] xN, imm|lla xN, imm|.insn|add *tprel_add",
     "no bits hold one of its operands, so riscv_text_test.py and cases/ write it out"},
    {0},
};

static const Exception not_executed[] = {
    {"ctzw", "qemu 7.2 counts on into the upper half when the lower is zero"},
    {"vf*cvt.rtz.*|vfncvt.rod.*", "qemu 7.2 aborts on it"},
    {"ctzw", "qemu 7.2 counts on into the upper half"},
    {0},
};

static const Exception unlike_llvm[] = {
    {"uret|hret", "they were withdrawn, and it has dropped them"},
    {0},
};

static const char *const template_lines[] = {
    "li a0, 5000",
    "addi a0, a1, 5",
    "sw a0, 8(a1)",
    "lui a0, 5",
    "slli a0, a1, 3",
    "sext.b a0, a1",
    "beq a0, a1, .",
    "jump ., a0",
    "tail .",
    "call .",
    "c.lui a0, 5",
    "c.lw a0, 8(a1)",
    "c.addi16sp sp, 32",
    "vmsge.vx v1, v2, a0, v0.t, v3",
    "vmslt.vi v1, v2, 3",
    "fadd.d fa0, fa1, fa2, rtz",
    NULL,
};

static const Exception without_holes[] = {
    {".insn", "a template writes such a word with .u32"},
    {0},
};

static const Exception refused_at_run_time[] = {
    {"vmsge*.vx v0, *, v0.t, *", "with v0 as its result it is shorter, so v0 must be written out"},
    {0},
};

const Suite riscv_suite = {
    .name = "riscv",
    .table = &riscv_table,
    .variants = variants,
    .patterns = &riscv_patterns,
    .never_chosen = never_chosen,
    .areas = {[RISCV_GENERAL] = AREA_GENERAL,
              [RISCV_FLOAT] = AREA_SCALAR,
              [RISCV_VECTOR] = AREA_VECTOR},
    .prologue = prologue,
    .not_executed = not_executed,
    .constant_registers = BIT(RISCV_ZERO),
    .unlike_llvm = unlike_llvm,
    .template_lines = template_lines,
    .like_templates = ".option norvc",
    .without_holes = without_holes,
    .refused_at_run_time = refused_at_run_time,
};
