/* The RISC-V targets: which registers a compiler uses with which extensions, and what calls and
 * system calls do. */
#include "isa/riscv/convention.h"

#include "isa/calls.h"
#include "isa/uses.h"

enum {
    KERNEL_ARGUMENT_COUNT = 6,
    SAVED_FROM_S2 = 10,
    FIRST_VECTOR_ARGUMENT = 8,
    VECTOR_ARGUMENT_COUNT = 16,
};

/* Each is "__riscv_" and the name of an extension, but for the last two. */
static const char *const macros[] = {"__riscv_c",
                                     "__riscv_zca",
                                     "__riscv_e",
                                     "__riscv_f",
                                     "__riscv_d",
                                     "__riscv_v",
                                     "__riscv_zve32x",
                                     "__riscv_zba",
                                     "__riscv_zbb",
                                     "__riscv_float_abi_soft",
                                     "__riscv_float_abi_single",
                                     NULL};

/* `built` has the extensions that the compiler may use. */
static void use_extensions(Target *target, const FeatureSet *built, unsigned float_abi_size)
{
    uint64_t all = low_bits(RISCV_REGISTER_COUNT);
    uint64_t general = has_feature(built, RISCV_FEATURE_E) ? low_bits(RISCV_EMBEDDED_COUNT) : all;
    uint64_t saved = bit_run(RISCV_S0, 2) | bit_run(RISCV_S2, SAVED_FROM_S2);
    bool has_vectors = has_feature(built, RISCV_FEATURE_V);
    uint64_t *allocatable = target->allocatable.numbers;
    target->fixed.numbers[RISCV_GENERAL] |= BIT(RISCV_GP) | BIT(RISCV_TP);
    allocatable[RISCV_GENERAL] = general & ~(BIT(RISCV_ZERO) | bit_run(RISCV_SP, 3));
    allocatable[RISCV_FLOAT] = has_feature(built, RISCV_FEATURE_F) ? all : 0;
    allocatable[RISCV_VECTOR] = has_vectors ? all : 0;
    allocatable[RISCV_CONFIGURATION] = has_vectors ? low_bits(RISCV_CONFIGURATION_COUNT) : 0;
    target->preserved.numbers[RISCV_GENERAL] = (saved & general) | BIT(RISCV_SP);
    target->preserved.numbers[RISCV_FLOAT] = float_abi_size ? saved : 0;
    target->options = float_abi_size;
}

/* An attribute's items are "arch=rv64gc", "arch=+v" and, after a comma, "+zba". */
static void apply_attribute(FeatureSet *built, Text rest)
{
    while (rest.length) {
        Text item = text_split(&rest, ';');
        text_strip_prefix(&item, "arch=");
        if (text_strip_prefix(&item, "+"))
            riscv_set_extension(built, item, true);
        else if (text_strip_prefix(&item, "rv32") || text_strip_prefix(&item, "rv64"))
            riscv_set_architecture(built, item);
    }
}

static void configure(Target *target, const Setting *settings, size_t count)
{
    FeatureSet built = {0};
    unsigned float_abi_size = sizeof(double);
    for (size_t i = 0; i < count; i++) {
        Text text = text_of(settings[i].text);
        if (settings[i].kind == SETTING_ATTRIBUTE)
            apply_attribute(&built, text);
        else if (settings[i].kind == SETTING_MACRO && text_strip_prefix(&text, "__riscv_"))
            riscv_set_extension(&built, text, true);
        if (text_is(text, "float_abi_soft"))
            float_abi_size = 0;
        if (text_is(text, "float_abi_single"))
            float_abi_size = sizeof(float);
    }
    use_extensions(target, &built, float_abi_size);
    target->mode.features = built;
    riscv_allow_extensions(&target->mode.features);
}

static bool find_target(Text architecture, Text rest, Target *target)
{
    (void)rest;
    bool is_wide = text_strip_prefix(&architecture, "riscv64");
    FeatureSet built = {0};
    if ((!is_wide && !text_strip_prefix(&architecture, "riscv32")) ||
        !riscv_set_architecture(&built, architecture.length ? architecture : text_of("g")))
        return false;

    uint8_t word = is_wide ? sizeof(uint64_t) : sizeof(uint32_t);
    target->name = is_wide ? "riscv64" : "riscv32";
    target->triple = is_wide ? "riscv64-linux-gnu" : "riscv32-linux-gnu";
    target->compiler = "riscv64-linux-gnu-gcc";
    target->mode = (Mode){built, .address_size = word};
    if (!architecture.length)
        riscv_allow_extensions(&target->mode.features);
    target->pointer_size = word;
    target->stack_pointer = whole_register(&target->mode, RISCV_GENERAL, RISCV_SP);
    target->frame_pointer = whole_register(&target->mode, RISCV_GENERAL, RISCV_S0);
    target->link = whole_register(&target->mode, RISCV_GENERAL, RISCV_RA);
    for (unsigned file = RISCV_GENERAL; file < RISCV_FILE_COUNT; file++)
        target->used_lanes[file] = whole_register(&target->mode, file, 0).size;
    use_extensions(target, &built,
                   has_feature(&built, RISCV_FEATURE_D)   ? sizeof(double)
                   : has_feature(&built, RISCV_FEATURE_F) ? sizeof(float)
                                                          : 0);
    return true;
}

/* A bare name is compiled as Linux distributions compile it, with C. */
static const char *flags_for(Arena *arena, const Target *target, Text architecture)
{
    const FeatureSet *features = &target->mode.features;
    Text extensions = text_after(architecture, strlen(target->name));
    if (!extensions.length)
        extensions = text_of("gc");
    const char *floats = has_feature(features, RISCV_FEATURE_E)   ? "e"
                         : has_feature(features, RISCV_FEATURE_D) ? "d"
                         : has_feature(features, RISCV_FEATURE_F) ? "f"
                                                                  : "";
    return format_text(arena, "-march=rv%d%.*s -mabi=%s%s", 8 * target->pointer_size,
                       TEXT_ARGUMENTS(extensions), is_rv32(&target->mode) ? "ilp32" : "lp64",
                       floats);
}

/* One compiler builds for both widths. */
static const char *triple_with(Arena *arena, const Target *target, const char *flag)
{
    Text rest = text_of(flag);
    if (!text_strip_prefix(&rest, is_rv32(&target->mode) ? "-march=rv64" : "-march=rv32"))
        return NULL;
    return format_text(arena, "riscv%s%s", is_rv32(&target->mode) ? "64" : "32",
                       strchr(target->triple, '-'));
}

static void refine_call(const Target *target, Effects *effects)
{
    RegisterSet scratch = {0};
    for (size_t file = RISCV_GENERAL; file < RISCV_FILE_COUNT; file++)
        scratch.numbers[file] =
            target->allocatable.numbers[file] & ~target->preserved.numbers[file];
    RegisterSet arguments = {{
        [RISCV_GENERAL] = scratch.numbers[RISCV_GENERAL] & bit_run(RISCV_A0, RISCV_ARGUMENT_COUNT),
        [RISCV_FLOAT] = scratch.numbers[RISCV_FLOAT] & bit_run(RISCV_A0, RISCV_ARGUMENT_COUNT),
        [RISCV_VECTOR] = scratch.numbers[RISCV_VECTOR] &
                         (BIT(0) | bit_run(FIRST_VECTOR_ARGUMENT, VECTOR_ARGUMENT_COUNT)),
    }};
    add_callee_effects(target, &arguments, &scratch, effects);
}

static void use_registers(const Target *target, unsigned file, uint64_t numbers, unsigned access,
                          Effects *effects)
{
    EACH_BIT (number, numbers & target->allocatable.numbers[file]) {
        Register reg = whole_register(&target->mode, file, (unsigned)number);
        effects_use(effects, reg, register_lanes(reg), access);
    }
}

/* Linux does not keep the vector state across a system call. Of any other environment, only the
 * registers of the arguments and the result are known. */
static void refine_system_call(const Target *target, const Instruction *instruction,
                               const Knowledge *knowledge, Effects *effects)
{
    (void)instruction;
    const Mode *mode = &target->mode;
    if (target->system != SYSTEM_LINUX) {
        use_registers(target, RISCV_GENERAL, bit_run(RISCV_A0, RISCV_ARGUMENT_COUNT),
                      ACCESS_READ | ACCESS_OPTIONAL_READ, effects);
        use_registers(target, RISCV_GENERAL, BIT(RISCV_A0), ACCESS_WRITE, effects);
        return;
    }
    unsigned number = has_feature(&mode->features, RISCV_FEATURE_E) ? RISCV_T0 : RISCV_A7;
    KernelConvention convention = {.number = whole_register(mode, RISCV_GENERAL, number),
                                   .result = whole_register(mode, RISCV_GENERAL, RISCV_A0),
                                   .calls = {generic_linux_calls}};
    convention.number.size = sizeof(uint32_t);
    for (unsigned i = 0; i < KERNEL_ARGUMENT_COUNT; i++)
        convention.arguments[i] = whole_register(mode, RISCV_GENERAL, RISCV_A0 + i);
    add_kernel_effects(&convention, knowledge, effects);
    use_registers(target, RISCV_VECTOR, UINT64_MAX, ACCESS_WRITE, effects);
    use_registers(target, RISCV_CONFIGURATION, UINT64_MAX, ACCESS_WRITE, effects);
}

/* The bits that are set or cleared are in the last operand, and the masks in its low byte. */
static void refine_status(const Instruction *instruction, const Knowledge *knowledge,
                          Effects *effects)
{
    Register bits = instruction->operands[instruction->operand_count - 1].reg;
    uint64_t constant;
    bits.size = 1;
    if (bits.file && knowledge->content(knowledge, bits, &constant) == CONTENT_CONSTANT)
        effects->traits |= riscv_csr_traits(instruction, &constant);
}

const Compilers riscv_compilers = {
    .macros = macros,
    .sign_extends_words = true,
    .conventions = &riscv_conventions,
    .target_names = (const char *const[]){"riscv64", "riscv32", NULL},
    .find_target = find_target,
    .flags_for = flags_for,
    .triple_with = triple_with,
    .configure = configure,
    .constraint = riscv_constraint,
    .general_register = riscv_general_register,
    .any_memory = riscv_any_memory,
    .named_register = riscv_named_register,
    .clobber_name = riscv_clobber_name,
    .print_operand = riscv_print_gnu_operand,
    .print_mark = riscv_print_gnu_mark,
    .refine_call = refine_call,
    .refine_system_call = refine_system_call,
    .refine_by_value = refine_status,
};
