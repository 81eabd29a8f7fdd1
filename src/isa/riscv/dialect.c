/* RISC-V in inlay's language. One name serves every part of a register, so a file has one view. */
#include "isa/riscv/forms.h"

enum {
    STACK_ALIGNMENT = 16,
};

static const View views[] = {
    {"x", RISCV_GENERAL, sizeof(uint64_t), .is_default = true, .registers = "r"},
    {"f", RISCV_FLOAT, RISCV_FLOAT_SIZE, .is_default = true, .registers = "f"},
    {"v", RISCV_VECTOR, RISCV_VECTOR_SIZE, .is_default = true, .registers = "vr vd",
     .special_numbers = BIT(0)},
};

/* The extensions of G get no directive, so they assemble only in a build that has them. */
static void generalise(Target *target, FeatureSet *baseline)
{
    static const Setting widest[] = {{SETTING_MACRO, "__riscv_v"}};
    target_configure(target, widest, COUNT_OF(widest));
    target->fixed = (RegisterSet){0};
    *baseline = (FeatureSet){0};
    extensions_add(&riscv_isa, "m a d", baseline);
    set_feature(baseline, RISCV_FEATURE_ZICSR, false);
}

static uint64_t reserved(const Target *target, uint64_t *may_pin)
{
    (void)target;
    *may_pin = 0;
    return BIT(RISCV_GP) | BIT(RISCV_TP) | BIT(RISCV_S0) | BIT(RISCV_BASE_POINTER);
}

static void allow_extension(Arena *arena, const Target *target, const char *extension,
                            TemplateLines *before, TemplateLines *after)
{
    (void)target;
    words_format(arena, before, ".option push");
    words_format(arena, before, ".option arch, +%s", extension);
    words_format(arena, after, ".option pop");
}

static const char *pinning_constraint(const Target *target, Register reg)
{
    (void)target;
    return reg.file == RISCV_VECTOR && !reg.number ? "vm" : NULL;
}

/* GCC knows the vector registers from the version that has the intrinsics. */
static const char *clobber_condition(const Target *target, Register reg)
{
    (void)target;
    return reg.file >= RISCV_VECTOR ? "(defined(__riscv_v_intrinsic) || defined(__clang__))" : NULL;
}

static void move(Arena *arena, const Target *target, const char *to, const char *from,
                 TemplateLines *lines)
{
    (void)target;
    words_format(arena, lines, "mv %s, %s", to, from);
}

static void jump(Arena *arena, const char *label, TemplateLines *lines)
{
    words_format(arena, lines, "j %s", label);
}

static unsigned frame_size(const Target *target, const Guard *guard)
{
    unsigned size = count_bits(guard->saved) * target->mode.address_size;
    return size + (0 - size) % STACK_ALIGNMENT + guard_padding(guard, STACK_ALIGNMENT);
}

/* `operation` is 'l' or 's'. */
static void transfer_saved(Arena *arena, const Target *target, char operation, uint64_t saved,
                           TemplateLines *lines)
{
    const Mode *mode = &target->mode;
    EACH_BIT (number, saved)
        words_format(arena, lines, "%c%c %s, %u(sp)", operation, is_rv32(mode) ? 'w' : 'd',
                     riscv_isa.register_name(whole_register(mode, RISCV_GENERAL, (unsigned)number)),
                     count_bits(saved & low_bits((unsigned)number)) * mode->address_size);
}

static void enter(Arena *arena, const Target *target, const Guard *guard, TemplateLines *lines)
{
    if (frame_size(target, guard))
        words_format(arena, lines, "addi sp, sp, -%u", frame_size(target, guard));
    transfer_saved(arena, target, 's', guard->saved, lines);
}

static void leave(Arena *arena, const Target *target, const Guard *guard, TemplateLines *lines)
{
    transfer_saved(arena, target, 'l', guard->saved, lines);
    if (frame_size(target, guard))
        words_format(arena, lines, "addi sp, sp, %u", frame_size(target, guard));
}

static const char *address(Arena *arena, const char *base)
{
    return format_text(arena, "0(%s)", base);
}

static const char *slot(Arena *arena, const char *base, int64_t offset, unsigned size, bool is_bare)
{
    (void)size;
    (void)is_bare;
    return format_text(arena, "%lld(%s)", (long long)offset, base);
}

const Dialect riscv_dialect = {
    .views = views,
    .view_count = COUNT_OF(views),
    .float_file = RISCV_FLOAT,
    .memory_constraint = "A",
    .constant_constraints = "n I K",
    .constant_prefix = "",
    .brace_words = "",
    .system_registers = "mstatus",
    .opening = (const char *const[]){NULL},
    .is_stack_aligned = true,
    .generalise = generalise,
    .reserved = reserved,
    .allow_extension = allow_extension,
    .pinning_constraint = pinning_constraint,
    .clobber_condition = clobber_condition,
    .move = move,
    .jump = jump,
    .enter = enter,
    .leave = leave,
    .address = address,
    .slot = slot,
    .offset_address = "?(@)",
    .reprint = riscv_reprint,
};
