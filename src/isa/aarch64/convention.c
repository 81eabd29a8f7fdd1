/* The AArch64 target: which registers a compiler uses under which flags, and what calls and system
 * calls do. */
#include "isa/aarch64/convention.h"

#include "isa/calls.h"
#include "isa/conditions.h"
#include "isa/uses.h"

#define X(n) {AARCH64_GENERAL, (uint8_t)(n), .size = AARCH64_GENERAL_SIZE}

enum {
    RESULT_ADDRESS = 8, /* holds where a large result goes */
    FIRST_PRESERVED = 19,
    FIRST_PRESERVED_VECTOR = 8,
    PRESERVED_VECTORS = 8,
    FIRMWARE_RESULTS = 4,
    DARWIN_RED_ZONE = 128,
    WINDOWS_RED_ZONE = 16,
};

static const char *const macros[] = {"__ARM_FP", NULL};

static const KernelConvention linux_calls = {
    .number = {AARCH64_GENERAL, 8, .size = 4},
    .result = X(0),
    .arguments = {X(0), X(1), X(2), X(3), X(4), X(5)},
    .calls = {generic_linux_calls},
};

/* `item` is `+simd+nocrc`, `arch=armv8-a+nofp` or the like. Without `fp` there are no vector
 * registers, while `+nosimd` leaves them to floating point. */
static bool has_vectors_after(Text item, bool has_vectors)
{
    static const char *const users[] = {"fp",  "simd",    "fp16", "fp16fml", "crypto",
                                        "aes", "sha2",    "sha3", "sm4",     "rdma",
                                        "sve", "dotprod", "sve2", "neon"};
    has_vectors |= text_strip_prefix(&item, "arch=") || text_strip_prefix(&item, "cpu=");
    while (item.length) {
        Text name = text_split(&item, '+');
        has_vectors &= !text_is(name, "nofp");
        for (size_t i = 0; i < COUNT_OF(users); i++)
            has_vectors |= text_is(name, users[i]);
    }
    return has_vectors;
}

/* -mgeneral-regs-only outlasts any attribute. */
static void configure(Target *target, const Setting *settings, size_t count)
{
    bool has_vectors = false;
    bool is_general_only = false;
    for (size_t i = 0; i < count; i++)
        has_vectors |= settings[i].kind == SETTING_MACRO;
    for (size_t i = 0; i < count; i++) {
        Text text = text_of(settings[i].text);
        is_general_only |=
            text_is(text, "-mgeneral-regs-only") || text_is(text, "general-regs-only");
        if (settings[i].kind == SETTING_ATTRIBUTE)
            has_vectors = has_vectors_after(text, has_vectors);
        if (text_is(text, "-mabi=ilp32"))
            target->pointer_size = 4;
    }
    target->allocatable.numbers[AARCH64_VECTOR] =
        has_vectors && !is_general_only ? low_bits(AARCH64_REGISTER_COUNT) : 0;
}

static bool find_target(Text architecture, Text rest, Target *target)
{
    (void)rest;
    if (!text_is(architecture, "aarch64") && !text_is(architecture, "arm64") &&
        !text_is(architecture, "arm64e"))
        return false;
    bool is_darwin = target->system == SYSTEM_DARWIN;
    bool is_windows = target->system == SYSTEM_WINDOWS;
    target->name = "aarch64";
    target->triple = "aarch64-linux-gnu";
    target->mode.address_size = target->pointer_size = AARCH64_GENERAL_SIZE;
    memset(&target->mode.features, UINT8_MAX, sizeof target->mode.features);
    target->red_zone = is_darwin ? DARWIN_RED_ZONE : is_windows ? WINDOWS_RED_ZONE : 0;
    target->stack_pointer = (Register)X(AARCH64_SP);
    target->frame_pointer = (Register)X(AARCH64_FP);
    target->link = (Register)X(AARCH64_LR);
    for (unsigned file = AARCH64_GENERAL; file <= AARCH64_FLAGS; file++)
        target->used_lanes[file] = target->isa->files[file].lanes;
    target->fixed.numbers[AARCH64_GENERAL] = is_darwin || is_windows ? BIT(AARCH64_PLATFORM) : 0;
    target->allocatable.numbers[AARCH64_GENERAL] =
        low_bits(AARCH64_SP) & ~target->fixed.numbers[AARCH64_GENERAL];
    target->allocatable.numbers[AARCH64_VECTOR] = low_bits(AARCH64_REGISTER_COUNT);
    target->preserved.numbers[AARCH64_GENERAL] =
        bit_run(FIRST_PRESERVED, AARCH64_LR - FIRST_PRESERVED) | BIT(AARCH64_SP);
    target->preserved.numbers[AARCH64_VECTOR] = bit_run(FIRST_PRESERVED_VECTOR, PRESERVED_VECTORS);
    return true;
}

/* A callee keeps only the lower halves of v8 to v15. */
static void refine_call(const Target *target, Effects *effects)
{
    RegisterSet arguments = {0};
    RegisterSet scratch = {.numbers[AARCH64_FLAGS] = BIT(0)};
    for (unsigned file = AARCH64_GENERAL; file <= AARCH64_VECTOR; file++) {
        scratch.numbers[file] =
            target->allocatable.numbers[file] & ~target->preserved.numbers[file];
        arguments.numbers[file] = scratch.numbers[file] & low_bits(AARCH64_ARGUMENT_COUNT);
    }
    arguments.numbers[AARCH64_GENERAL] |= BIT(RESULT_ADDRESS);
    add_callee_effects(target, &arguments, &scratch, effects);
    EACH_BIT (number,
              target->allocatable.numbers[AARCH64_VECTOR] & ~scratch.numbers[AARCH64_VECTOR])
        effects_use(effects,
                    (Register){AARCH64_VECTOR, (uint8_t)number, .size = AARCH64_VECTOR_SIZE},
                    low_bits(AARCH64_VECTOR_SIZE) & ~low_bits(AARCH64_PRESERVED_VECTOR_LANES),
                    ACCESS_WRITE);
}

/* Any handler returns something in x0. `hvc #0` and `smc #0` follow Arm's convention for firmware,
 * which has four results, and the kernels that descend from BSD report an error in the flags. */
static void refine_system_call(const Target *target, const Instruction *instruction,
                               const Knowledge *knowledge, Effects *effects)
{
    bool is_kernel = instruction->mnemonic == AARCH64_MNEMONIC_SVC;
    if (is_kernel && target->system == SYSTEM_LINUX) {
        add_kernel_effects(&linux_calls, knowledge, effects);
        return;
    }
    unsigned results = !is_kernel && !instruction->operands->value.constant ? FIRMWARE_RESULTS : 1;
    for (unsigned number = 0; number < AARCH64_ARGUMENT_COUNT; number++)
        effects_use(effects, (Register)X(number), low_bits(AARCH64_GENERAL_SIZE),
                    ACCESS_READ | ACCESS_OPTIONAL_READ | (number < results ? ACCESS_WRITE : 0));
    if (is_kernel && (target->system == SYSTEM_DARWIN || target->system == SYSTEM_BSD))
        effects_use(effects, (Register){AARCH64_FLAGS, .size = ARITHMETIC_FLAG_COUNT},
                    low_bits(ARITHMETIC_FLAG_COUNT), ACCESS_WRITE);
}

const Compilers aarch64_compilers = {
    .macros = macros,
    .conventions = &aarch64_conventions,
    .target_names = (const char *const[]){"aarch64", NULL},
    .find_target = find_target,
    .configure = configure,
    .constraint = aarch64_constraint,
    .general_register = aarch64_general_register,
    .any_memory = aarch64_any_memory,
    .named_register = aarch64_named_register,
    .clobber_name = aarch64_clobber_name,
    .print_operand = aarch64_print_gnu_operand,
    .print_mark = aarch64_print_gnu_mark,
    .refine_call = refine_call,
    .refine_system_call = refine_system_call,
};
