/* Inline assembly in LLVM's RISC-V back end. An extension that only the template uses is turned on
 * by a directive, so that the code around it still runs where that extension is missing. */
#include "isa/llvm.h"
#include "isa/riscv/convention.h"

#define SHORT 0xff00

static const LlvmCarrier carriers[] = {
    {RISCV_GENERAL, 4, 4, "i32", "N", 4, {{"r", UINT32_MAX}, {"^cr", SHORT}}, NULL},
    {RISCV_GENERAL, 8, 8, "i64", "N", 8, {{"r", UINT32_MAX}, {"^cr", SHORT}}, NULL},
    {RISCV_FLOAT, 4, 0, "float", "N", RISCV_FLOAT_SIZE, {{"f", UINT32_MAX}, {"^cf", SHORT}}, NULL},
    {RISCV_FLOAT, 8, 0, "double", "N", RISCV_FLOAT_SIZE, {{"f", UINT32_MAX}, {"^cf", SHORT}}, "+d"},
    {0},
};

static void add_register(const Target *target, Register reg, Buffer *text)
{
    static const char letters[] = {
        [RISCV_GENERAL] = 'x', [RISCV_FLOAT] = 'f', [RISCV_VECTOR] = 'v'};
    if (reg.file == RISCV_CONFIGURATION)
        buffer_add(text, text_of(riscv_clobber_name(target, reg)));
    else
        buffer_format(text, "%c%u", letters[reg.file], reg.number);
}

static const char *float_extension(const Target *target)
{
    if (riscv_float_abi_size(target) == sizeof(double))
        return "d";
    return target->allocatable.numbers[RISCV_FLOAT] ? "f" : NULL;
}

/* LLVM makes no use of the first four in code that only moves values. */
static void add_features(const LlvmNeeds *needs, Buffer *text)
{
    const Target *target = needs->target;
    buffer_add(text, text_of(",+m,+a,+zicsr,+zifencei"));
    if (float_extension(target))
        buffer_format(text, ",+%s", float_extension(target));
    if (has_feature(&target->mode.features, RISCV_FEATURE_C))
        buffer_add(text, text_of(",+c"));
    if (has_feature(&target->mode.features, RISCV_FEATURE_E))
        buffer_add(text, text_of(",+e"));
    llvm_add_reserved(target, "x", ~low_bits(RISCV_T0), text);
}

static void add_directives(const LlvmNeeds *needs, Buffer *before, Buffer *after)
{
    FeatureSet given = {0};
    if (!needs->is_file_scope) {
        const char *floats = float_extension(needs->target);
        extensions_add(&riscv_isa, "m a zicsr zifencei", &given);
        extensions_add(&riscv_isa, floats ? floats : "", &given);
    }
    Buffer names = {.arena = before->arena};
    for (unsigned feature = 1; feature < riscv_table.feature_count; feature++)
        if (has_feature(&needs->used, feature) && !has_feature(&given, feature) &&
            (needs->is_file_scope || feature != RISCV_FEATURE_C))
            buffer_format(&names, ", +%s", extension_with_feature(&riscv_isa, feature));
    if (!names.bytes.count)
        return;
    buffer_format(before, ".option push\n.option arch%s\n", buffer_text(&names).start);
    buffer_add(after, text_of("\n.option pop"));
}

static const char *abi_name(Arena *arena, const Target *target)
{
    unsigned size = riscv_float_abi_size(target);
    const char *suffix = has_feature(&target->mode.features, RISCV_FEATURE_E) ? "e"
                         : size == sizeof(double)                             ? "d"
                         : size                                               ? "f"
                                                                              : "";
    return format_text(arena, "%s%s", is_rv32(&target->mode) ? "ilp32" : "lp64", suffix);
}

const Llvm riscv_llvm = {
    .carriers = carriers,
    .symbol_code = "S",
    .has_unwind_tables = true,
    .add_register = add_register,
    .add_features = add_features,
    .add_directives = add_directives,
    .abi_name = abi_name,
};
