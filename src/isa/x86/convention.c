/* The x86 targets: which registers a compiler uses under which flags, what calls and system calls
 * do, and what known values say about cpuid, gathers and string instructions. */
#include "isa/x86/convention.h"

#include "isa/uses.h"
#include "isa/x86/forms.h"

enum {
    RED_ZONE_SIZE = 128,
    LINUX_INTERRUPT = 0x80,
};

/* Each level of vector registers includes those before it. */
typedef enum VectorLevel {
    LEVEL_NONE,
    LEVEL_SSE,
    LEVEL_AVX,
    LEVEL_AVX2,
    LEVEL_AVX512,
} VectorLevel;

typedef struct Units {
    VectorLevel level;
    bool mmx;
    bool refuses_mmx; /* which SSE would otherwise bring */
    bool x87;
} Units;

static const char *const macros[] = {"__SSE__",     "__AVX__", "__AVX2__",
                                     "__AVX512F__", "__MMX__", NULL};

/* How the macros and the items of a `target` attribute that need each level start. The first
 * match wins. */
static const struct {
    VectorLevel level;
    const char *prefixes;
} level_names[] = {
    {LEVEL_AVX512, "__AVX512F__ avx512 avx10 arch=x86-64-v4 arch=skylake-avx512 arch=kn "
                   "arch=cannonlake arch=icelake arch=cascadelake arch=cooperlake arch=tigerlake "
                   "arch=rocketlake arch=sapphirerapids arch=emeraldrapids arch=graniterapids "
                   "arch=znver4 arch=znver5"},
    {LEVEL_AVX2, "__AVX2__ avx2 avxvnni avxifma arch=x86-64-v3 arch=haswell arch=core-avx2 "
                 "arch=broadwell arch=skylake arch=alderlake arch=raptorlake arch=meteorlake "
                 "arch=arrowlake arch=sierraforest arch=bdver4 arch=znver"},
    {LEVEL_AVX, "__AVX__ avx fma f16c xop arch=sandybridge arch=ivybridge arch=corei7-avx "
                "arch=core-avx-i arch=bdver arch=btver2"},
    {LEVEL_SSE, "__SSE__ sse ssse3 aes pclmul sha arch=x86-64 arch=pentium3 arch=pentium4 "
                "arch=pentium-m arch=prescott arch=nocona arch=core arch=nehalem arch=westmere "
                "arch=atom arch=silvermont arch=goldmont arch=k8 arch=amdfam10 arch=btver1"},
};

static VectorLevel level_of(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(level_names); i++)
        if (starts_with_any(name, level_names[i].prefixes))
            return level_names[i].level;
    return LEVEL_NONE;
}

static void enable(Units *units, const char *name)
{
    VectorLevel level = level_of(name);
    if (level > units->level)
        units->level = level;
    units->mmx |= level && *name != '_' && !units->refuses_mmx;
    units->mmx |= strcmp(name, "__MMX__") == 0 || strcmp(name, "mmx") == 0;
}

/* `name` is an attribute's item, or a flag without its "-m". */
static void disable(Units *units, Text name)
{
    static const char *const level_switches[] = {"no-sse", "no-avx", "no-avx2", "no-avx512f"};
    for (VectorLevel below = LEVEL_NONE; below < units->level; below++)
        if (text_is(name, level_switches[below]))
            units->level = below;
    if (text_is(name, "general-regs-only"))
        *units = (Units){.refuses_mmx = true};
    units->refuses_mmx |= text_is(name, "no-mmx");
    units->mmx &= !text_is(name, "no-mmx");
    units->x87 &= !text_is(name, "no-80387") && !text_is(name, "soft-float");
}

static void use_units(Target *target, Units units)
{
    bool is_long = x86_is_long_mode(target);
    bool has_avx512 = units.level == LEVEL_AVX512;
    unsigned vector_count = !is_long ? 8 : has_avx512 ? 32 : 16;
    uint64_t *allocatable = target->allocatable.numbers;
    allocatable[X86_GENERAL] = low_bits(is_long ? 16 : 8) & ~BIT(X86_SP);
    allocatable[X86_VECTOR] = units.level ? low_bits(vector_count) : 0;
    allocatable[X86_MASK] = has_avx512 ? low_bits(8) : 0;
    allocatable[X86_MMX] = units.mmx ? low_bits(8) : 0;
    allocatable[X86_X87] = units.x87 ? low_bits(8) : 0;
    target->used_lanes[X86_VECTOR] = has_avx512                 ? X86_ZMM_SIZE
                                     : units.level >= LEVEL_AVX ? X86_YMM_SIZE
                                                                : X86_XMM_SIZE;
    if (units.level >= LEVEL_AVX2)
        target->options |= X86_OPTION_AVX2;
}

static void apply_flag(Target *target, Units *units, Text flag)
{
    if (!text_strip_prefix(&flag, "-m"))
        return;
    if (text_is(flag, "no-red-zone"))
        target->red_zone = 0;
    if (text_is(flag, "red-zone") && x86_is_long_mode(target) && target->system != SYSTEM_WINDOWS)
        target->red_zone = RED_ZONE_SIZE;

    if (text_is(flag, "asm=intel") || text_is(flag, "asm=att")) {
        bool is_intel = text_is(flag, "asm=intel");
        target->mode.syntax = is_intel ? X86_INTEL : X86_ATT;
        target->mode.state = is_intel ? X86_BARE_REGISTERS : 0;
    }
    disable(units, flag);
    if (text_strip_prefix(&flag, "regparm=") && !text_is(flag, "0"))
        target->options |= X86_OPTION_REGPARM;
}

static void configure(Target *target, const Setting *settings, size_t count)
{
    Units units = {.x87 = true};
    for (size_t i = 0; i < count; i++) {
        if (settings[i].kind == SETTING_FLAG) {
            apply_flag(target, &units, text_of(settings[i].text));
        } else {
            enable(&units, settings[i].text);
            disable(&units, text_of(settings[i].text));
        }
    }
    use_units(target, units);
}

void x86_use_convention(Target *target, bool is_windows)
{
    bool is_long = x86_is_long_mode(target);
    uint64_t *preserved = target->preserved.numbers;
    preserved[X86_GENERAL] = BIT(X86_BX) | BIT(X86_SP) | BIT(X86_BP);
    if (is_long)
        preserved[X86_GENERAL] |= bit_run(X86_R12, 4);
    if (!is_long || is_windows)
        preserved[X86_GENERAL] |= BIT(X86_SI) | BIT(X86_DI);
    preserved[X86_VECTOR] = is_long && is_windows ? bit_run(6, 10) : 0;
    target->red_zone = is_long && !is_windows ? RED_ZONE_SIZE : 0;
    target->options &= ~(uint32_t)X86_OPTION_WIN64;
    target->options |= is_long && is_windows ? X86_OPTION_WIN64 : 0;
}

static bool find_target(Text architecture, Text rest, Target *target)
{

    static const char *const narrow_names[] = {"x86", "i386", "i486", "i586", "i686"};
    bool is_long = text_is(architecture, "x86_64") || text_is(architecture, "amd64");
    bool is_known = is_long;
    for (size_t i = 0; i < COUNT_OF(narrow_names); i++)
        is_known |= text_is(architecture, narrow_names[i]);
    if (!is_known)
        return false;

    uint8_t word = is_long ? 8 : 4;
    target->name = is_long ? "x86_64" : "x86";
    target->triple = is_long ? "x86_64-linux-gnu" : "i686-linux-gnu";
    target->mode.address_size = word;
    target->pointer_size =
        rest.length >= 3 && text_is(text_after(rest, rest.length - 3), "x32") ? 4 : word;
    memset(&target->mode.features, UINT8_MAX, sizeof target->mode.features);
    target->stack_pointer = (Register){.file = X86_GENERAL, .number = X86_SP, .size = word};
    target->frame_pointer = (Register){.file = X86_GENERAL, .number = X86_BP, .size = word};
    target->used_lanes[X86_GENERAL] = word;
    target->used_lanes[X86_MASK] = target->used_lanes[X86_MMX] = X86_MMX_SIZE;
    target->used_lanes[X86_X87] = X86_X87_SIZE;
    target->used_lanes[X86_FLAGS] = X86_DF; /* those before it are the arithmetic flags */
    x86_use_convention(target, target->system == SYSTEM_WINDOWS);
    use_units(target, (Units){is_long ? LEVEL_SSE : LEVEL_NONE, .mmx = is_long, .x87 = true});
    return true;
}

static const char *triple_with(Arena *arena, const Target *target, const char *flag)
{
    bool is_narrow = strcmp(flag, "-m32") == 0 || strcmp(flag, "-m16") == 0;
    bool is_x32 = strcmp(flag, "-mx32") == 0;
    if (!is_x32 && is_narrow != x86_is_long_mode(target))
        return NULL;
    const char *system = strchr(target->triple, '-');
    return format_text(arena, "%s%s%s", is_narrow ? "i686" : "x86_64", system,
                       is_x32 && !strstr(system, "x32") ? "x32" : "");
}

static uint64_t general_arguments(const Target *target)
{
    if (!x86_is_long_mode(target))
        return target->options & X86_OPTION_REGPARM ? BIT(X86_AX) | BIT(X86_DX) | BIT(X86_CX) : 0;
    uint64_t common = BIT(X86_CX) | BIT(X86_DX) | BIT(X86_R8) | BIT(X86_R9);
    return target->options & X86_OPTION_WIN64 ? common : common | BIT(X86_DI) | BIT(X86_SI);
}

/* A callee leaves the x87 stack as it found it, and the MMX registers are that same stack. */
static void refine_call(const Target *target, Effects *effects)
{
    RegisterSet arguments = {0};
    RegisterSet scratch = {0};
    static const X86File files[] = {X86_GENERAL, X86_VECTOR, X86_MASK};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        scratch.numbers[files[i]] =
            target->allocatable.numbers[files[i]] & ~target->preserved.numbers[files[i]];
    scratch.numbers[X86_FLAGS] = BIT(0);
    arguments.numbers[X86_GENERAL] = general_arguments(target);
    if (x86_is_long_mode(target))
        arguments.numbers[X86_VECTOR] = scratch.numbers[X86_VECTOR] & low_bits(8);
    add_callee_effects(target, &arguments, &scratch, effects);
}

static bool is_named(const Instruction *instruction, const char *mnemonic)
{
    return strcmp(x86_isa.mnemonic(instruction), mnemonic) == 0;
}

/* Other interrupts, and other systems' calls, go to a handler of which nothing is known. */
static void refine_system_call(const Target *target, const Instruction *instruction,
                               const Knowledge *knowledge, Effects *effects)
{
    if (target->system != SYSTEM_LINUX)
        return;
    if (is_named(instruction, "syscall") && x86_is_long_mode(target))
        add_kernel_effects(&x86_linux_64, knowledge, effects);
    else if (is_named(instruction, "int") &&
             (uint8_t)instruction->operands[0].value.constant == LINUX_INTERRUPT)
        add_kernel_effects(&x86_linux_32, knowledge, effects);
}

static bool is_among(uint64_t leaf, const uint32_t *leaves, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (leaves[i] == leaf)
            return true;
    return false;
}

/* Some leaves say which processor answers. Others, such as those of the caches, differ only where
 * cores are of two kinds; a system needs its features to be the same on all. */
static void refine_cpuid_variation(uint64_t leaf, Effects *effects)
{
    enum {
        FEATURE_LEAF = 1 /* with the processor's number in ebx */
    };
    static const uint32_t uniform[] = {0x0,        0x7,        0xd,        0x80000000, 0x80000001,
                                       0x80000002, 0x80000003, 0x80000004, 0x80000007, 0x80000008};
    static const uint32_t identifying[] = {0xb, 0x1a, 0x1f, 0x8000001e, 0x80000026};
    if (is_among(leaf, identifying, COUNT_OF(identifying)))
        effects->traits |= TRAIT_VARYING;
    EACH (RegisterUse, write, effects->writes)
        write->is_uniform = is_among(leaf, uniform, COUNT_OF(uniform)) ||
                            (leaf == FEATURE_LEAF && write->reg.number != X86_BX);
}

static void refine_cpuid(const Knowledge *knowledge, Effects *effects)
{
    static const uint32_t leaves_with_subleaves[] = {
        0x4,  0x7,  0xb,  0xd,  0xf,  0x10, 0x12, 0x14,       0x17,       0x18,
        0x1b, 0x1d, 0x1e, 0x1f, 0x20, 0x23, 0x24, 0x8000001d, 0x80000020, 0x80000026,
    };
    const Register eax = {.file = X86_GENERAL, .number = X86_AX, .size = 4};
    const Register ecx = {.file = X86_GENERAL, .number = X86_CX, .size = 4};
    RegisterUse subleaf = {.reg = ecx, .lanes = register_lanes(ecx)};
    uint64_t leaf;
    if (knowledge->content(knowledge, eax, &leaf) != CONTENT_CONSTANT) {
        subleaf.is_optional = subleaf.is_assumed_idle = true;
    } else {
        refine_cpuid_variation(leaf, effects);
        if (!is_among(leaf, leaves_with_subleaves, COUNT_OF(leaves_with_subleaves)))
            subleaf.lanes = 0;
    }
    EACH (RegisterUse, read, effects->reads)
        if (same_register(read->reg, ecx))
            *read = subleaf;
}

/* A mask register counts as full if it is a constant, and a vector if each sign is known as set. */
static bool has_full_mask(const Instruction *instruction, const Knowledge *knowledge)
{
    uint64_t bits;
    Register part = instruction->predicate;
    if (part.file) {
        part.size = 1;
        return knowledge->content(knowledge, part, &bits) == CONTENT_CONSTANT;
    }
    const Register mask = instruction->operands[2].reg;
    unsigned element = instruction->form->element;
    part = mask;
    part.size = 1;
    for (unsigned sign = element - 1; sign < mask.size; sign += element) {
        part.offset = (uint8_t)sign;
        if (knowledge->content(knowledge, part, &bits) != CONTENT_CONSTANT || bits <= INT8_MAX)
            return false;
    }
    return true;
}

/* A gather keeps the old elements that its mask leaves out. */
static void refine_gather(const Instruction *instruction, const Knowledge *knowledge,
                          Effects *effects)
{
    if (has_full_mask(instruction, knowledge))
        return;
    EACH (RegisterUse, read, effects->reads)
        if (same_register(read->reg, instruction->operands[0].reg))
            read->is_optional = false;
}

/* With no repeat, a string instruction steps by its size, the way that the direction flag says. */
static void refine_string(const Knowledge *knowledge, Effects *effects)
{
    const MemoryUse *use = effects->memory.items;
    uint64_t is_downward;
    if (use->repeats.file ||
        knowledge->content(knowledge, x86_compilers.pinned.flag, &is_downward) != CONTENT_CONSTANT)
        return;
    EACH (Transfer, transfer, effects->transfers)
        if (transfer->kind == TRANSFER_ADD && !transfer->b.kind)
            transfer->b = constant_slice(is_downward ? -(int64_t)use->size : use->size);
}

static void refine_by_value(const Instruction *instruction, const Knowledge *knowledge,
                            Effects *effects)
{
    if (is_named(instruction, "cpuid"))
        refine_cpuid(knowledge, effects);
    else if (x86_string(instruction->form))
        refine_string(knowledge, effects);
    else if (effects->traits & TRAIT_DISTINCT_REGISTERS)
        refine_gather(instruction, knowledge, effects);
}

const Compilers x86_compilers = {
    .macros = macros,
    .has_dialects = true,
    .assumes_cc = true,
    .pinned = {.flag = {.file = X86_FLAGS, .offset = X86_DF, .size = 1},
               .value = 0,
               .fault = "the direction flag set",
               .remedy = "cld"},
    .stack_name = "x87 stack",
    .stack_overlay = X86_MMX,
    .conventions = &x86_conventions,
    .target_names = (const char *const[]){"x86_64", "x86", NULL},
    .find_target = find_target,
    .triple_with = triple_with,
    .configure = configure,
    .constraint = x86_constraint,
    .general_register = x86_general_register,
    .any_memory = x86_any_memory,
    .named_register = x86_named_register,
    .clobber_name = x86_clobber_name,
    .print_operand = x86_print_gnu_operand,
    .print_mark = x86_print_gnu_mark,
    .refine_call = refine_call,
    .refine_system_call = refine_system_call,
    .refine_by_value = refine_by_value,
};
