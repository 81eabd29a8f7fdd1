/* RISC-V in Rust's `asm!`, where vector registers can only be clobbers. */
#include "isa/rust.h"
#include "isa/riscv/forms.h"

static const RustClass classes[] = {
    {"reg", RISCV_GENERAL, 0, UINT32_MAX, .modifiers = "--"},
    {"freg", RISCV_FLOAT, 0, UINT32_MAX, 4 + 8, RUST_FLOATS, .modifiers = "--"},
};

static const char *triple(const Target *target)
{
    if (!is_rv32(&target->mode))
        return target->system == SYSTEM_NONE ? "riscv64gc-unknown-none-elf"
                                             : "riscv64gc-unknown-linux-gnu";
    return target->system == SYSTEM_NONE ? "riscv32imac-unknown-none-elf"
                                         : "riscv32gc-unknown-linux-gnu";
}

static uint64_t refused(const Target *target)
{
    (void)target;
    return BIT(RISCV_ZERO) | BIT(RISCV_SP) | BIT(RISCV_GP) | BIT(RISCV_TP) | BIT(RISCV_S0) |
           BIT(RISCV_BASE_POINTER);
}

static void allow_extension(Arena *arena, const Target *target, const char *extension,
                            TemplateLines *before, TemplateLines *after)
{
    if (extension_named(&riscv_isa, text_of(extension)))
        riscv_dialect.allow_extension(arena, target, extension, before, after);
}

static bool transfer(Arena *arena, const Target *target, bool is_load, Register reg, CType type,
                     RustSlot slot, TemplateLines *lines)
{
    bool is_float = reg.file == RISCV_FLOAT;
    if (reg.number == RISCV_ZERO && reg.file == RISCV_GENERAL)
        return false;
    uint64_t size = is_float ? type.size : target->mode.address_size;
    words_format(arena, lines, "%s%c%c %s, %u(%s)", is_float ? "f" : "", is_load ? 'l' : 's',
                 size == sizeof(uint64_t) ? 'd' : 'w', riscv_isa.register_name(reg), slot.offset,
                 riscv_isa.register_name(slot.base));
    return reg.file != RISCV_VECTOR && (size == sizeof(uint32_t) || size == sizeof(uint64_t));
}

static void move_stack(Arena *arena, const Target *target, int distance, TemplateLines *lines)
{
    (void)target;
    words_format(arena, lines, "addi sp, sp, %d", distance);
}

static void set(Arena *arena, const Target *target, const char *to, unsigned value,
                TemplateLines *lines)
{
    (void)target;
    words_format(arena, lines, "li %s, %u", to, value);
}

const RustRules riscv_rust = {
    .classes = classes,
    .class_count = COUNT_OF(classes),
    .clobber_files = BIT(RISCV_GENERAL) | BIT(RISCV_FLOAT) | BIT(RISCV_VECTOR),
    .baseline = "m a c zicsr",
    .triple = triple,
    .refused = refused,
    .allow_extension = allow_extension,
    .transfer = transfer,
    .move_stack = move_stack,
    .set = set,
};
