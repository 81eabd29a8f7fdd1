/* x86 in inlay's language. Both assemblers take every extension unasked, and a template is always
 * in AT&T syntax. */
#include "isa/x86/convention.h"
#include "isa/x86/forms.h"

enum {
    RED_ZONE_SIZE = 128,
    SHADOW_SPACE = 32,
    CALL_ALIGNMENT = 16,
    VEX_REGISTER_COUNT = 16,
};

/* Narrow vectors keep to "x", as a build can have the upper registers without the extension that
 * gives an instruction its narrow forms for them. */
static const View views[] = {
    {"b byte", X86_GENERAL, 1, .modifier = 'b', .is_default = true, .registers = "q",
     .special_numbers = BIT(X86_AX) | BIT(X86_CX)},
    {"h high", X86_GENERAL, 1, 1, 'h', .is_explicit = true, .registers = "Q"},
    {"w word", X86_GENERAL, 2, .modifier = 'w', .is_default = true, .registers = "r",
     .special_numbers = BIT(X86_AX) | BIT(X86_DX)},
    {"d k dword", X86_GENERAL, 4, .modifier = 'k', .is_default = true, .registers = "r",
     .special_numbers = BIT(X86_AX)},
    {"q qword", X86_GENERAL, 8, .modifier = 'q', .is_default = true, .registers = "r",
     .special_numbers = BIT(X86_AX)},
    {"x xmm", X86_VECTOR, X86_XMM_SIZE, .modifier = 'x', .is_default = true, .registers = "x",
     .special_numbers = BIT(0)},
    {"y t ymm", X86_VECTOR, X86_YMM_SIZE, .modifier = 't', .is_default = true, .registers = "x"},
    {"z g zmm", X86_VECTOR, X86_ZMM_SIZE, .modifier = 'g', .is_default = true, .registers = "v"},
    {"mask", X86_MASK, X86_MMX_SIZE, .is_default = true, .registers = "k Yk"},
    {"mm", X86_MMX, X86_MMX_SIZE, .is_explicit = true, .is_default = true, .registers = "y"},
};

static void generalise(Target *target, FeatureSet *baseline)
{
    static const Setting widest[] = {{SETTING_MACRO, "__AVX512F__"}, {SETTING_MACRO, "__MMX__"}};
    target_configure(target, widest, COUNT_OF(widest));
    *baseline = (FeatureSet){0};
    extensions_add(&x86_isa, x86_is_long_mode(target) ? "x87 cmov fxsr mmx sse2" : "x87", baseline);
}

/* Clang's base pointer is rbx or esi. It spills that around a statement that names it, and so
 * overwrites an output there. */
static uint64_t reserved(const Target *target, uint64_t *may_pin)
{
    *may_pin = BIT(x86_is_long_mode(target) ? X86_BX : X86_SI);
    return *may_pin | BIT(X86_BP);
}

static void allow_extension(Arena *arena, const Target *target, const char *extension,
                            TemplateLines *before, TemplateLines *after)
{
    (void)arena;
    (void)target;
    (void)extension;
    (void)before;
    (void)after;
}

static const char *pinning_constraint(const Target *target, Register reg)
{
    static const char *const letters[X86_R15 + 1] = {
        [X86_AX] = "a", [X86_BX] = "b", [X86_CX] = "c",
        [X86_DX] = "d", [X86_SI] = "S", [X86_DI] = "D",
    };
    (void)target;
    if (reg.file == X86_GENERAL)
        return letters[reg.number];
    return reg.file == X86_VECTOR && !reg.number ? "Yz" : NULL;
}

#define HAS_AVX512 "(defined(__AVX512F__) || defined(__clang__))"
#define HAS_SSE "(defined(__SSE__) || defined(__clang__))"
#define HAS_MMX "(defined(__MMX__) || defined(__clang__))"

static const char *clobber_condition(const Target *target, Register reg)
{
    if (reg.file == X86_MASK || (reg.file == X86_VECTOR && reg.number >= VEX_REGISTER_COUNT))
        return HAS_AVX512;
    (void)target;
    if (reg.file == X86_VECTOR)
        return HAS_SSE;
    if (reg.file == X86_MMX)
        return HAS_MMX;
    return reg.file == X86_X87 ? "!defined(_SOFT_FLOAT)" : NULL;
}

/* GCC loads the zero into a register of the class if the function has any, and else into a general
 * one, whose name lacks the letter. `#i` keeps it a constant until that choice is made. */
#define ABSENCE_CHECK(class, letter, zero, flag)                                           \
    "__asm__ __volatile__(\".irpc c,\\\"%0\\\"; .ifc \\\\c," letter "; .error \\\"this "   \
    "function's target attribute gives it registers that a block changes; build the file " \
    "with " flag "\\\"; .endif; .endr\" : : \"" class ",!r,#i\"(" zero "));"

static const char *absence_check(const char *condition)
{
    if (strcmp(condition, HAS_AVX512) == 0)
        return ABSENCE_CHECK("k", "k", "(short)0", "-mavx512f");
    if (strcmp(condition, HAS_SSE) == 0)
        return ABSENCE_CHECK("x", "m", "0", "-msse");
    return strcmp(condition, HAS_MMX) == 0 ? ABSENCE_CHECK("y", "m", "0", "-mmmx") : NULL;
}

static void move(Arena *arena, const Target *target, const char *to, const char *from,
                 TemplateLines *lines)
{
    (void)target;
    words_format(arena, lines, "mov %s, %s", from, to);
}

static void swap(Arena *arena, const char *a, const char *b, TemplateLines *lines)
{
    words_format(arena, lines, "xchg %s, %s", a, b);
}

static void jump(Arena *arena, const char *label, TemplateLines *lines)
{
    words_format(arena, lines, "jmp %s", label);
}

static const char *general(Arena *arena, const Target *target, unsigned number)
{
    Register reg = {X86_GENERAL, (uint8_t)number, .size = target->mode.address_size};
    return format_text(arena, "%%%%%s", x86_isa.register_name(reg));
}

static void step_over_red_zone(Arena *arena, const Target *target, const Guard *guard, int distance,
                               TemplateLines *lines)
{
    if (x86_is_long_mode(target) && guard_needs_stack(guard))
        words_format(arena, lines, "lea %d(%%%%rsp), %%%%rsp", distance);
}

/* How far above the aligned stack pointer the old one is kept. */
static unsigned spill_offset(const Target *target, const Guard *guard)
{
    return guard_padding(guard, CALL_ALIGNMENT) + (x86_is_long_mode(target) ? SHADOW_SPACE : 0);
}

static void enter(Arena *arena, const Target *target, const Guard *guard, TemplateLines *lines)
{
    const char *stack = general(arena, target, X86_SP);
    step_over_red_zone(arena, target, guard, -RED_ZONE_SIZE, lines);
    EACH_BIT (number, guard->saved)
        words_format(arena, lines, "push %s", general(arena, target, (unsigned)number));
    if (!guard->stack_copy)
        return;
    unsigned offset = spill_offset(target, guard);
    move(arena, target, guard->stack_copy, stack, lines);
    words_format(arena, lines, "and $-%d, %s", CALL_ALIGNMENT, stack);
    words_format(arena, lines, "sub $%u, %s", offset + CALL_ALIGNMENT, stack);
    words_format(arena, lines, "mov %s, %u(%s)", guard->stack_copy, offset, stack);
}

static void leave(Arena *arena, const Target *target, const Guard *guard, TemplateLines *lines)
{
    const char *stack = general(arena, target, X86_SP);
    if (guard->stack_copy)
        words_format(arena, lines, "mov %u(%s), %s", spill_offset(target, guard), stack, stack);
    for (unsigned number = bit_length(guard->saved); number--;)
        if (guard->saved & BIT(number))
            words_format(arena, lines, "pop %s", general(arena, target, number));
    step_over_red_zone(arena, target, guard, RED_ZONE_SIZE, lines);
}

static void set_if(Arena *arena, const Target *target, Text condition, const char *name,
                   TemplateLines *lines)
{
    (void)target;
    words_format(arena, lines, "set%.*s %%b[%s]", TEXT_ARGUMENTS(condition), name);
}

static const char *address(Arena *arena, const char *base)
{
    return format_text(arena, "(%s)", base);
}

static const char *slot(Arena *arena, const char *base, int64_t offset, unsigned size, bool is_bare)
{
    static const char *const sizes[] = {"byte",    "word",    "dword",  "qword",
                                        "xmmword", "ymmword", "zmmword"};
    if (!is_bare)
        return format_text(arena, "%lld(%%%s)", (long long)offset, base);
    return format_text(arena, "%s ptr [%s%+lld]", sizes[first_bit(size) % COUNT_OF(sizes)], base,
                       (long long)offset);
}

const Dialect x86_dialect = {
    .views = views,
    .view_count = COUNT_OF(views),
    .float_file = X86_VECTOR,
    .base_pointer_condition = "defined(__clang__)",
    .bare_syntax = ".intel_syntax bare",
    .quoted_syntax = ".att_syntax",
    .memory_constraint = "m",
    .constant_constraints = "n e N J I",
    .brace_file = X86_MASK,
    .bare_modifier = 'P',
    .constant_prefix = "$",
    .brace_words = "z sae rn-sae rd-sae ru-sae rz-sae 1to2 1to4 1to8 1to16 1to32 vex vex3 evex",
    .system_registers = "cr0 fs",
    .opening = (const char *const[]){"{|.error \"this block needs -masm=att\"}", NULL},
    .generalise = generalise,
    .reserved = reserved,
    .allow_extension = allow_extension,
    .pinning_constraint = pinning_constraint,
    .clobber_condition = clobber_condition,
    .absence_check = absence_check,
    .spills_stack_copy = true,
    .move = move,
    .swap = swap,
    .jump = jump,
    .enter = enter,
    .leave = leave,
    .set_if = set_if,
    .flag_constraint = "q",
    .address = address,
    .slot = slot,
    .offset_address = "[@ + ?]",
    .reprint = x86_reprint,
    .find_misfit = x86_find_misfit,
    .respell = x86_respell,
};
