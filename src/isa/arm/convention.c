/* The Arm targets: which registers a compiler uses under which flags, and what calls and supervisor
 * calls do. */
#include "isa/arm/convention.h"

enum {
    THUMB_FRAME = 7,
    ARM_FRAME = 11,
    PLATFORM_REGISTER = 9,
};

static const char *const macros[] = {
    "__thumb__",          "__thumb2__",           "__ARM_FP", "__ARM_NEON", "__ARM_PCS_VFP",
    "__ARM_ARCH_ISA_ARM", "__ARM_ARCH_8M_BASE__", NULL};

/* What the compiler is generating code for. */
typedef struct BuildFacts {
    bool is_thumb;
    bool has_thumb2;
    bool has_baseline;
    bool has_arm_state;
    bool has_float;
    bool has_d32;
    bool passes_floats;
    bool wants_unified;
} BuildFacts;

static bool is_setting(const Setting *setting, const char *text)
{
    return strcmp(setting->text, text) == 0;
}

static bool unit_has_d32(Text name)
{
    Mode mode = {0};
    return arm_select_unit(name, &mode) && has_feature(&mode.features, ARM_FEATURE_D32);
}

static void apply_macro(BuildFacts *build, const Setting *macro)
{
    build->is_thumb |= is_setting(macro, "__thumb__");
    build->has_thumb2 |= is_setting(macro, "__thumb2__");
    build->has_baseline |= is_setting(macro, "__ARM_ARCH_8M_BASE__");
    build->has_arm_state |= is_setting(macro, "__ARM_ARCH_ISA_ARM");
    build->has_float |= is_setting(macro, "__ARM_FP");
    build->has_d32 |= is_setting(macro, "__ARM_NEON");
    build->passes_floats |= is_setting(macro, "__ARM_PCS_VFP");
}

/* `word` is an attribute's item, or a flag without its "-m". No macro tells of 32 d registers. */
static void apply_option(BuildFacts *build, Text word)
{
    build->wants_unified |= text_is(word, "asm-syntax-unified");
    build->has_float &= !text_is(word, "general-regs-only");
    if (text_strip_prefix(&word, "fpu="))
        build->has_d32 |= unit_has_d32(word);
}

static void use_registers(Target *target, bool has_float, bool has_d32)
{
    bool uses_r7 = is_thumb(&target->mode) || target->system == SYSTEM_DARWIN;
    target->frame_pointer = core_register(uses_r7 ? THUMB_FRAME : ARM_FRAME);
    target->allocatable.numbers[ARM_CORE] = low_bits(ARM_SP) | BIT(ARM_LR);
    target->allocatable.numbers[ARM_VECTOR] =
        has_float ? low_bits(has_d32 ? ARM_REGISTER_COUNT : ARM_REGISTER_COUNT / 2) : 0;
}

static BuildFacts read_settings(const Setting *settings, size_t count)
{
    BuildFacts build = {0};
    for (size_t i = 0; i < count; i++)
        if (settings[i].kind == SETTING_MACRO)
            apply_macro(&build, &settings[i]);
    build.has_thumb2 |= !build.is_thumb;
    for (size_t i = 0; i < count; i++) {
        Text word = text_of(settings[i].text);
        bool is_attribute = settings[i].kind == SETTING_ATTRIBUTE;
        if (is_attribute && (text_is(word, "thumb") || text_is(word, "arm")))
            build.is_thumb = text_is(word, "thumb");
        if (is_attribute || text_strip_prefix(&word, "-m"))
            apply_option(&build, word);
    }
    return build;
}

static void configure(Target *target, const Setting *settings, size_t count)
{
    BuildFacts build = read_settings(settings, count);
    Mode *mode = &target->mode;
    bool is_application = build.has_arm_state || !build.is_thumb;
    mode->features.words[0] =
        BIT(is_application ? ARM_FEATURE_APPLICATION : ARM_FEATURE_MICROCONTROLLER) |
        (build.has_thumb2 ? BIT(ARM_FEATURE_THUMB2) : 0) |
        (build.has_thumb2 || build.has_baseline ? BIT(ARM_FEATURE_BASELINE) : 0);
    arm_allow_extensions(mode);
    /* Divided syntax differs from unified only in the 16-bit instructions. */
    bool is_divided = build.is_thumb && !build.has_thumb2 && !build.wants_unified;
    mode->state =
        ARM_IMPLICIT_IT | (build.is_thumb ? ARM_THUMB : 0) | (is_divided ? ARM_DIVIDED : 0);
    target->options = build.passes_floats ? ARM_OPTION_FLOAT_ARGUMENTS : 0;
    use_registers(target, build.has_float, build.has_d32);
}

static bool is_bare(Text architecture)
{
    return text_is(architecture, "arm") || text_is(architecture, "thumb");
}

static bool has_hard_float(Text rest)
{
    return !rest.length || (rest.length >= 2 && text_is(text_after(rest, rest.length - 2), "hf"));
}

/* The unit that a triple's `hf` stands for on a microcontroller. */
static const char *microcontroller_unit(const Mode *mode, Text rest)
{
    if (!rest.length || !has_hard_float(rest) || !has_feature(&mode->features, ARM_FEATURE_THUMB2))
        return "softvfp";
    return has_feature(&mode->features, ARM_FEATURE_V8) ? "fpv5-sp-d16" : "fpv4-sp-d16";
}

static bool select_features(Text architecture, Text rest, Mode *mode)
{
    if (!arm_select_architecture(is_bare(architecture) ? text_of("armv7ve") : architecture, mode))
        return false;
    if (has_feature(&mode->features, ARM_FEATURE_MICROCONTROLLER))
        return arm_select_unit(text_of(microcontroller_unit(mode, rest)), mode);
    bool is_v8 = has_feature(&mode->features, ARM_FEATURE_V8);
    bool is_v7 = has_feature(&mode->features, ARM_FEATURE_THUMB2);
    return arm_select_unit(text_of(is_v8 ? "neon-fp-armv8" : is_v7 ? "neon-vfpv4" : "vfp"), mode);
}

/* For a microcontroller that is named without the rest of a triple. */
static const char *microcontroller_triple(const FeatureSet *features)
{
    bool has_thumb2 = has_feature(features, ARM_FEATURE_THUMB2);
    if (has_feature(features, ARM_FEATURE_V8))
        return has_thumb2 ? "thumbv8m.main-none-eabi" : "thumbv8m.base-none-eabi";
    if (has_feature(features, ARM_FEATURE_DSP))
        return "thumbv7em-none-eabi";
    return has_thumb2 ? "thumbv7m-none-eabi" : "thumbv6m-none-eabi";
}

static void set_names(Target *target, bool in_thumb, Text architecture, Text rest)
{
    target->name = in_thumb ? "thumb" : "arm";
    target->triple = in_thumb ? "thumbv7a-linux-gnueabihf" : "armv7a-linux-gnueabihf";
    if (is_bare(architecture) && target->system == SYSTEM_LINUX && has_hard_float(rest)) {
        target->compiler = "arm-linux-gnueabihf-gcc";
        target->flags = in_thumb ? "-mthumb -mfpu=neon" : "-marm -mfpu=neon";
    } else if (!rest.length && has_feature(&target->mode.features, ARM_FEATURE_MICROCONTROLLER)) {
        target->triple = microcontroller_triple(&target->mode.features);
        target->system = SYSTEM_NONE;
    }
}

static bool find_target(Text architecture, Text rest, Target *target)
{
    Mode *mode = &target->mode;
    if (!select_features(architecture, rest, mode))
        return false;
    bool is_small = has_feature(&mode->features, ARM_FEATURE_MICROCONTROLLER);
    bool in_thumb = is_small || architecture.start[0] == 't';
    set_names(target, in_thumb, architecture, rest);
    mode->state = in_thumb ? ARM_THUMB : 0;
    mode->address_size = target->pointer_size = ARM_WORD;
    target->options =
        has_hard_float(rest) || target->system == SYSTEM_WINDOWS ? ARM_OPTION_FLOAT_ARGUMENTS : 0;
    target->stack_pointer = core_register(ARM_SP);
    target->link = core_register(ARM_LR);
    target->used_lanes[ARM_CORE] = ARM_WORD;
    target->used_lanes[ARM_VECTOR] = ARM_Q_SIZE;
    target->used_lanes[ARM_FLAGS] = ARITHMETIC_FLAG_COUNT;
    target->preserved.numbers[ARM_CORE] =
        bit_run(ARM_ARGUMENT_COUNT, ARM_IP - ARM_ARGUMENT_COUNT) | BIT(ARM_SP);
    if (target->system == SYSTEM_DARWIN)
        target->preserved.numbers[ARM_CORE] &= ~BIT(PLATFORM_REGISTER);
    target->preserved.numbers[ARM_VECTOR] = bit_run(ARM_ARGUMENT_COUNT, ARM_ARGUMENT_COUNT);
    use_registers(target, has_feature(&mode->features, ARM_FEATURE_VFP),
                  has_feature(&mode->features, ARM_FEATURE_D32));
    return true;
}

static void refine_call(const Target *target, Effects *effects)
{
    RegisterSet arguments = {.numbers[ARM_CORE] = low_bits(ARM_ARGUMENT_COUNT)};
    RegisterSet scratch = {.numbers[ARM_FLAGS] = BIT(0)};
    for (unsigned file = ARM_CORE; file <= ARM_VECTOR; file++)
        scratch.numbers[file] =
            target->allocatable.numbers[file] & ~target->preserved.numbers[file];
    if (target->options & ARM_OPTION_FLOAT_ARGUMENTS)
        arguments.numbers[ARM_VECTOR] = scratch.numbers[ARM_VECTOR] & low_bits(ARM_ARGUMENT_COUNT);
    add_callee_effects(target, &arguments, &scratch, effects);
}

/* Of any other handler, it is only known that its result comes back in r0. */
static void refine_system_call(const Target *target, const Instruction *instruction,
                               const Knowledge *knowledge, Effects *effects)
{
    const Operand *number = instruction->operands;
    if (target->system == SYSTEM_LINUX && instruction->mnemonic == ARM_MNEMONIC_SVC &&
        !number->is_hole && !number->value.term && !number->value.constant) {
        add_kernel_effects(&arm_linux, knowledge, effects);
        return;
    }
    for (unsigned i = 0; i < ARM_ARGUMENT_COUNT; i++)
        effects_use(effects, core_register(i), low_bits(ARM_WORD),
                    ACCESS_READ | ACCESS_OPTIONAL_READ | (i ? 0 : ACCESS_WRITE));
}

const Compilers arm_compilers = {
    .macros = macros,
    .conventions = &arm_conventions,
    .target_names = (const char *const[]){"thumb", "arm", NULL},
    .find_target = find_target,
    .configure = configure,
    .constraint = arm_constraint,
    .general_register = arm_general_register,
    .any_memory = arm_any_memory,
    .named_register = arm_named_register,
    .clobber_name = arm_clobber_name,
    .print_operand = arm_print_gnu_operand,
    .print_mark = arm_print_gnu_mark,
    .refine_call = refine_call,
    .refine_system_call = refine_system_call,
};
