/* Inline assembly in LLVM's Arm back end. Its assembler takes only what the function's features
 * allow, so those are the build's registers and whatever the instructions use. */
#include "isa/llvm.h"
#include "isa/arm/convention.h"

enum {
    PLATFORM_REGISTER = 9,
    CORE_REGISTERS = 0x5fff,
};

static const LlvmCarrier carriers[] = {
    {ARM_CORE, ARM_WORD, 0, "i32", "", ARM_WORD, {{"r", CORE_REGISTERS}}, NULL},
    {ARM_VECTOR, ARM_WORD, 0, "float", "y", ARM_WORD, {{"t", 0xff}}, NULL},
    {ARM_VECTOR, ARM_D_SIZE, 0, "double", "P", ARM_D_SIZE, {{"w", 0xffff}, {"t", 0xff}}, NULL},
    {ARM_VECTOR, ARM_Q_SIZE, 0, "<2 x i64>", "qef", ARM_Q_SIZE, {{"w", 0xffff}}, "+neon"},
    {0},
};

/* Each is LLVM's name for a feature of the table, and the directive that a module needs for it. A
 * later `.fpu` replaces an earlier one. */
static const struct {
    unsigned feature;
    const char *names;
    const char *directive;
} features[] = {
    {ARM_FEATURE_V8, "+v8", ".arch armv8-a"},
    {ARM_FEATURE_DSP, "+dsp", NULL},
    {ARM_FEATURE_IDIV, "+hwdiv,+hwdiv-arm", ".arch_extension idiv"},
    {ARM_FEATURE_MP, "+mp", ".arch_extension mp"},
    {ARM_FEATURE_SEC, "+trustzone", ".arch_extension sec"},
    {ARM_FEATURE_VIRT, "+virtualization", ".arch_extension virt"},
    {ARM_FEATURE_CMSE, "+8msecext", NULL},
    {ARM_FEATURE_CRC, "+v8,+crc", ".arch armv8-a\n.arch_extension crc"},
    {ARM_FEATURE_VFP, "+vfp2sp", ".fpu vfpv3-d16"},
    {ARM_FEATURE_DOUBLE, "+vfp2", ".fpu vfpv3-d16"},
    {ARM_FEATURE_D32, "+vfp3", ".fpu vfpv3"},
    {ARM_FEATURE_NEON, "+neon", ".fpu neon"},
    {ARM_FEATURE_FP16, "+fp16", ".fpu neon-fp16"},
    {ARM_FEATURE_VFPV4, "+vfp4d16sp", ".fpu neon-vfpv4"},
    {ARM_FEATURE_FPV5, "+fp-armv8d16sp", ".fpu neon-fp-armv8"},
    {ARM_FEATURE_CRYPTO, "+v8,+aes,+sha2", ".arch armv8-a\n.fpu crypto-neon-fp-armv8"},
};

static bool is_microcontroller(const Target *target)
{
    return has_feature(&target->mode.features, ARM_FEATURE_MICROCONTROLLER);
}

static void add_register(const Target *target, Register reg, Buffer *text)
{
    (void)target;
    if (reg.file == ARM_CORE && reg.number == ARM_LR)
        buffer_add(text, text_of("lr"));
    else if (reg.file == ARM_CORE)
        buffer_format(text, "r%u", reg.number);
    else
        buffer_add(text, text_of(arm_isa.register_name(reg)));
}

/* Without NEON, LLVM silently ignores the clobber of a q register. */
static void add_clobber(const Target *target, Register reg, Buffer *text)
{
    if (reg.file == ARM_VECTOR) {
        buffer_format(text, "d%u},~{d%u", 2U * reg.number, 2U * reg.number + 1);
        return;
    }
    add_register(target, reg, text);
}

static void add_features(const LlvmNeeds *needs, Buffer *text)
{
    const Target *target = needs->target;
    uint64_t vectors = target->allocatable.numbers[ARM_VECTOR];
    bool is_small = is_microcontroller(target);
    buffer_format(text, ",%cthumb-mode", is_thumb(&target->mode) ? '+' : '-');
    if (!is_small && has_feature(&needs->used, ARM_FEATURE_THUMB2))
        buffer_add(text, text_of(",+v7,+db"));
    /* A triple of version 7 brings NEON unless it is taken away. */
    if (count_bits(vectors) == ARM_REGISTER_COUNT)
        buffer_add(text, text_of(",+vfp3"));
    else if (vectors)
        buffer_add(text, text_of(is_small ? ",+vfp2sp" : ",-neon,-d32,+vfp3d16"));
    else
        buffer_add(text, text_of(",-fpregs"));
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (has_feature(&needs->used, features[i].feature) &&
            !(is_small && features[i].feature == ARM_FEATURE_V8))
            buffer_format(text, ",%s", features[i].names);
    llvm_add_reserved(target, "r", BIT(PLATFORM_REGISTER), text);
}

static void add_directives(const LlvmNeeds *needs, Buffer *before, Buffer *after)
{
    (void)after;
    if (!needs->is_file_scope)
        return;
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        bool is_unit = features[i].directive && strncmp(features[i].directive, ".fpu", 4) == 0;
        if (has_feature(&needs->used, features[i].feature) && features[i].directive &&
            (is_unit || !is_microcontroller(needs->target)))
            buffer_format(before, "%s\n", features[i].directive);
    }
}

static const char *default_version(const Target *target)
{
    const FeatureSet *built = &target->mode.features;
    if (has_feature(built, ARM_FEATURE_THUMB2))
        return is_microcontroller(target) ? "v7m" : "v7a";
    if (has_feature(built, ARM_FEATURE_BASELINE))
        return "v8m.base";
    return is_microcontroller(target) ? "v6m" : "v6";
}

static void refine_triple(Arena *arena, const Target *target, Text *architecture, Text *rest)
{
    Text version = *architecture;
    if (!text_strip_prefix(&version, "thumb"))
        text_strip_prefix(&version, "arm");
    if (!version.length)
        version = text_of(default_version(target));
    *architecture = text_of(format_text(arena, "%s%.*s", is_thumb(&target->mode) ? "thumb" : "arm",
                                        TEXT_ARGUMENTS(version)));
    const char *eabi = strstr(rest->start, "eabi");
    if (eabi)
        *rest = text_of(format_text(arena, "%.*seabi%s", (int)(eabi - rest->start), rest->start,
                                    target->options & ARM_OPTION_FLOAT_ARGUMENTS ? "hf" : ""));
}

const Llvm arm_llvm = {
    .carriers = carriers,
    .symbol_code = "i",
    .flag_clobbers = "~{cc}",
    .add_register = add_register,
    .add_clobber = add_clobber,
    .add_features = add_features,
    .add_directives = add_directives,
    .refine_triple = refine_triple,
};
