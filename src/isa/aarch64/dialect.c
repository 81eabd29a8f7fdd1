/* AArch64 in inlay's language. */
#include "isa/aarch64/forms.h"
#include "isa/arm_family.h"

enum {
    RED_ZONE_SIZE = 128, /* Apple's, which is the largest */
    STACK_ALIGNMENT = 16,
};

static const View views[] = {
    {"w", AARCH64_GENERAL, 4, .modifier = 'w', .registers = "r"},
    {"x", AARCH64_GENERAL, 8, .modifier = 'x', .is_default = true, .registers = "r"},
    {"b", AARCH64_VECTOR, 1, .modifier = 'b', .registers = "w"},
    {"h", AARCH64_VECTOR, 2, .modifier = 'h', .registers = "w"},
    {"s", AARCH64_VECTOR, 4, .modifier = 's', .registers = "w"},
    {"d", AARCH64_VECTOR, 8, .modifier = 'd', .registers = "w"},
    {"q", AARCH64_VECTOR, 16, .modifier = 'q', .registers = "w"},
    {"v", AARCH64_VECTOR, 16, .is_before_dot = true, .registers = "w x"},
};

/* For those after simd, only `.arch` serves both assemblers, and it would take away what the build
 * has. So they assemble only in a build that has them. */
static void generalise(Target *target, FeatureSet *baseline)
{
    target->mode.state = STRICT_WIDTHS;
    target->fixed = (RegisterSet){0};
    target->allocatable.numbers[AARCH64_GENERAL] = low_bits(AARCH64_SP);
    *baseline = (FeatureSet){0};
    extensions_add(&aarch64_isa, "simd jscvt fcma rcpc2 flagm2 frintts memtag", baseline);
    set_feature(baseline, AARCH64_FEATURE_RCPC, false);
}

static uint64_t reserved(const Target *target, uint64_t *may_pin)
{
    (void)target;
    *may_pin = 0;
    return BIT(AARCH64_PLATFORM) | BIT(AARCH64_BASE_POINTER) | BIT(AARCH64_FP);
}

static unsigned frame_size(const Guard *guard)
{
    unsigned pairs = (count_bits(guard->saved) + 1) / 2;
    return RED_ZONE_SIZE + pairs * STACK_ALIGNMENT + guard_padding(guard, STACK_ALIGNMENT);
}

/* `operation` is "ld" or "st". */
static void transfer_saved(Arena *arena, const char *operation, uint64_t saved,
                           TemplateLines *lines)
{
    for (unsigned offset = 0; saved; offset += STACK_ALIGNMENT) {
        unsigned first = first_bit(saved);
        saved &= saved - 1;
        if (saved)
            words_format(arena, lines, "%sp x%u, x%u, [sp, #%u]", operation, first,
                         first_bit(saved), offset);
        else
            words_format(arena, lines, "%sr x%u, [sp, #%u]", operation, first, offset);
        saved &= saved - 1;
    }
}

static void enter(Arena *arena, const Target *target, const Guard *guard, TemplateLines *lines)
{
    (void)target;
    if (guard_needs_stack(guard))
        words_format(arena, lines, "sub sp, sp, #%u", frame_size(guard));
    transfer_saved(arena, "st", guard->saved, lines);
}

static void leave(Arena *arena, const Target *target, const Guard *guard, TemplateLines *lines)
{
    (void)target;
    transfer_saved(arena, "ld", guard->saved, lines);
    if (guard_needs_stack(guard))
        words_format(arena, lines, "add sp, sp, #%u", frame_size(guard));
}

static void set_if(Arena *arena, const Target *target, Text condition, const char *name,
                   TemplateLines *lines)
{
    (void)target;
    words_format(arena, lines, "cset %%w[%s], %.*s", name, TEXT_ARGUMENTS(condition));
}

static const char *address(Arena *arena, const char *base)
{
    return format_text(arena, "[%s]", base);
}

const Dialect aarch64_dialect = {
    .views = views,
    .view_count = COUNT_OF(views),
    .float_file = AARCH64_VECTOR,
    .memory_constraint = "Q",
    .constant_constraints = "n N M L K I",
    .bare_modifier = 'c',
    .constant_prefix = "#",
    .brace_words = "",
    .system_registers = "daif daifset",
    .opening = (const char *const[]){NULL},
    .is_stack_aligned = true,
    .generalise = generalise,
    .reserved = reserved,
    .allow_extension = arm_family_allow_extension,
    .pinning_constraint = arm_family_no_text,
    .clobber_condition = arm_family_no_text,
    .move = arm_family_move,
    .jump = arm_family_jump,
    .enter = enter,
    .leave = leave,
    .set_if = set_if,
    .flag_constraint = "r",
    .address = address,
    .slot = bracketed_slot,
    .offset_address = "[@, #?]",
    .reprint = aarch64_reprint,
};
