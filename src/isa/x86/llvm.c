/* Inline assembly in LLVM's x86 back end, whose assembler takes every instruction at all times. */
#include "isa/llvm.h"
#include "isa/x86/convention.h"

#define ABCD (BIT(X86_AX) | BIT(X86_BX) | BIT(X86_CX) | BIT(X86_DX))

/* Vectors of floats need no more than SSE. */
static const LlvmCarrier carriers[] = {
    {X86_GENERAL, 4, 4, "i32", "bhwk", 4, {{"r", 0xff}, {"Q", ABCD}}, NULL},
    {X86_GENERAL, 8, 8, "i64", "bhwkqV", 8, {{"r", 0xffff}, {"R", 0xff}, {"Q", ABCD}}, NULL},
    {X86_VECTOR, 4, 0, "float", "xtg", X86_XMM_SIZE, {{"x", 0xffff}}, NULL},
    {X86_VECTOR, 8, 8, "double", "xtg", X86_XMM_SIZE, {{"x", 0xffff}}, NULL},
    {X86_VECTOR, X86_XMM_SIZE, 0, "<4 x float>", "xtg", X86_XMM_SIZE, {{"x", 0xffff}}, NULL},
    {X86_VECTOR, X86_YMM_SIZE, 0, "<8 x float>", "xtg", X86_YMM_SIZE, {{"x", 0xffff}}, NULL},
    {X86_VECTOR, X86_ZMM_SIZE, 0, "<16 x float>", "xtg", X86_ZMM_SIZE, {{"v", UINT32_MAX}}, NULL},
    {X86_MASK, 2, 0, "i16", "", 8, {{"k", 0xff}, {"^Yk", 0xfe}}, NULL},
    {X86_MASK, 8, 0, "<64 x i1>", "", 8, {{"k", 0xff}, {"^Yk", 0xfe}}, "+avx512bw"},
    {X86_MMX, X86_MMX_SIZE, 0, "i64", "", X86_MMX_SIZE, {{"y", 0xff}}, NULL},
    {X86_X87, 16, 0, "x86_fp80", "y", X86_X87_SIZE, {{"f", 0xff}}, NULL},
    {0},
};

static void add_register(const Target *target, Register reg, Buffer *text)
{
    if (reg.file == X86_VECTOR && reg.size > X86_XMM_SIZE)
        buffer_add(text, text_of(x86_isa.register_name(reg)));
    else
        buffer_add(text, text_of(x86_clobber_name(target, reg)));
}

static void add_features(const LlvmNeeds *needs, Buffer *text)
{
    const Target *target = needs->target;
    const uint64_t *allocatable = target->allocatable.numbers;
    unsigned width = target->used_lanes[X86_VECTOR];
    const char *vectors = !allocatable[X86_VECTOR]            ? "-sse"
                          : width == X86_ZMM_SIZE             ? "+avx512f"
                          : target->options & X86_OPTION_AVX2 ? "+avx2"
                          : width == X86_YMM_SIZE             ? "+avx"
                          : x86_is_long_mode(target)          ? "+sse2"
                                                              : "+sse";
    buffer_format(text, ",%cx87,%cmmx,%s", allocatable[X86_X87] ? '+' : '-',
                  allocatable[X86_MMX] ? '+' : '-', vectors);
}

static void add_directives(const LlvmNeeds *needs, Buffer *before, Buffer *after)
{
    if (needs->is_file_scope && needs->target->mode.syntax == X86_INTEL) {
        buffer_add(before, text_of(".intel_syntax noprefix\n"));
        buffer_add(after, text_of("\n.att_syntax"));
    }
}

static const char *argument_obstacle(const Target *target)
{
    bool in_registers = !x86_is_long_mode(target) && target->options & X86_OPTION_REGPARM;
    return in_registers ? "-mregparm changes how its operands would be passed" : NULL;
}

const Llvm x86_llvm = {
    .carriers = carriers,
    .symbol_code = "^Ws",
    .flag_clobbers = "~{dirflag},~{fpsr},~{flags}",
    .other_dialect = "inteldialect",
    .has_unwind_tables = true,
    .add_register = add_register,
    .add_features = add_features,
    .add_directives = add_directives,
    .argument_obstacle = argument_obstacle,
};
