/* Arm and Thumb in inlay's language. What it adds to a block keeps to the 16-bit instructions where
 * it can, so that it also builds for the smallest microcontrollers. */
#include "isa/arm/convention.h"
#include "isa/arm_family.h"

enum {
    CALL_ALIGNMENT = 8,
};

static const View views[] = {
    {"r", ARM_CORE, ARM_WORD, .is_default = true, .registers = "r l"},
    {"s", ARM_VECTOR, ARM_WORD, .is_default = true, .needs_exact_type = true, .registers = "t x"},
    {"d P", ARM_VECTOR, ARM_D_SIZE, .modifier = 'P', .needs_exact_type = true,
     .registers = "w t x"},
    {"q", ARM_VECTOR, ARM_Q_SIZE, .modifier = 'q', .needs_exact_type = true, .registers = "w"},
    {"low e", ARM_VECTOR, ARM_D_SIZE, .modifier = 'e', .is_explicit = true, .type_size = ARM_Q_SIZE,
     .needs_exact_type = true, .registers = "w t x"},
    {"high f", ARM_VECTOR, ARM_D_SIZE, ARM_D_SIZE, 'f', .is_explicit = true,
     .type_size = ARM_Q_SIZE, .needs_exact_type = true, .registers = "w t x"},
};

/* Few extensions have a directive that both assemblers take on every processor that can have them,
 * and that takes nothing away. The others assemble only in a build that has them. */
static void generalise(Target *target, FeatureSet *baseline)
{
    target->mode.features.words[0] = low_bits((unsigned)arm_table.feature_count);
    target->allocatable.numbers[ARM_VECTOR] = low_bits(ARM_REGISTER_COUNT);
    set_feature(&target->mode.features, ARM_FEATURE_MICROCONTROLLER, is_thumb(&target->mode));
    *baseline = target->mode.features;
    baseline->words[0] &= ~(BIT(ARM_FEATURE_MP) | BIT(ARM_FEATURE_SEC) | BIT(ARM_FEATURE_VIRT) |
                            BIT(ARM_FEATURE_CRC));
    set_feature(baseline, ARM_FEATURE_IDIV, is_thumb(&target->mode));
}

static uint64_t reserved(const Target *target, uint64_t *may_pin)
{
    (void)target;
    *may_pin = 0;
    return BIT(ARM_BASE_POINTER) | BIT(THUMB_FRAME_POINTER) | BIT(ARM_PLATFORM) |
           BIT(ARM_FRAME_POINTER);
}

static void transfer_saved(Arena *arena, const char *mnemonic, uint64_t saved, TemplateLines *lines)
{
    Buffer list = {.arena = arena};
    EACH_BIT (number, saved)
        buffer_format(&list, "%s%s", list.bytes.count ? ", " : "",
                      arm_isa.register_name(core_register((unsigned)number)));
    if (saved)
        words_format(arena, lines, "%s {%s}", mnemonic, buffer_text(&list).start);
}

/* Thumb cannot mask sp itself, so two registers are borrowed, and read back through the copy. */
static void enter(Arena *arena, const Target *target, const Guard *guard, TemplateLines *lines)
{
    transfer_saved(arena, "push", guard->saved, lines);
    if (!guard->stack_copy)
        return;
    unsigned padding = guard_padding(guard, CALL_ALIGNMENT);
    arm_family_move(arena, target, guard->stack_copy, "sp", lines);
    if (is_thumb(&target->mode)) {
        words_format(arena, lines, "push {r0, r1}");
        words_format(arena, lines, "mov r0, sp");
        words_format(arena, lines, "mov r1, sp");
        words_format(arena, lines, "lsrs r1, r1, #%u", first_bit(CALL_ALIGNMENT));
        words_format(arena, lines, "lsls r1, r1, #%u", first_bit(CALL_ALIGNMENT));
        words_format(arena, lines, "mov sp, r1");
        words_format(arena, lines, "ldm r0, {r0, r1}");
    } else {
        words_format(arena, lines, "bic sp, sp, #%d", CALL_ALIGNMENT - 1);
    }
    if (padding)
        words_format(arena, lines, "sub sp, sp, #%u", padding);
}

static void leave(Arena *arena, const Target *target, const Guard *guard, TemplateLines *lines)
{
    if (guard->stack_copy)
        arm_family_move(arena, target, "sp", guard->stack_copy, lines);
    transfer_saved(arena, "pop", guard->saved, lines);
}

static void set_if(Arena *arena, const Target *target, Text condition, const char *name,
                   TemplateLines *lines)
{
    words_format(arena, lines, "mov %%[%s], #0", name);
    if (is_thumb(&target->mode))
        words_format(arena, lines, "it %.*s", TEXT_ARGUMENTS(condition));
    words_format(arena, lines, "mov%.*s %%[%s], #1", TEXT_ARGUMENTS(condition), name);
}

static const char *address(Arena *arena, const char *base)
{
    return format_text(arena, "[%s]", base);
}

const Dialect arm_dialect = {
    .views = views,
    .view_count = COUNT_OF(views),
    .float_file = ARM_VECTOR,
    .cramped_condition = "(defined(__thumb__) && !defined(__thumb2__))",
    .memory_constraint = "Q",
    .constant_constraints = "n I",
    .bare_modifier = 'c',
    .constant_prefix = "#",
    .brace_words = "",
    .system_registers = "primask cpsr_fc cpsr fpscr",
    .opening = (const char *const[]){".syntax unified", NULL},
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
    .reprint = arm_reprint,
    .respell = arm_respell,
};
