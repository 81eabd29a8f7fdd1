/* AArch64 in Rust's `asm!`. */
#include "isa/rust.h"
#include "isa/aarch64/aarch64.h"

static const RustClass classes[] = {
    {"reg", AARCH64_GENERAL, 0, UINT32_MAX, .modifiers = "ww x- --"},
    {"vreg", AARCH64_VECTOR, 0, UINT32_MAX, 1 + 2 + 4 + 8 + AARCH64_VECTOR_SIZE, RUST_SCALARS,
     .modifiers = "bb hh ss dd qq -v", .plain_prefix = "v", .prefix = "v",
     .vector_type = "uint8x16_t"},
    {"vreg_low16", AARCH64_VECTOR, 0, UINT16_MAX, 1 + 2 + 4 + 8 + AARCH64_VECTOR_SIZE, RUST_SCALARS,
     .modifiers = "bb hh ss dd qq -v", .plain_prefix = "v", .prefix = "v",
     .vector_type = "uint8x16_t"},
};

static const char *triple(const Target *target)
{
    return target->system == SYSTEM_DARWIN    ? "aarch64-apple-darwin"
           : target->system == SYSTEM_WINDOWS ? "aarch64-pc-windows-msvc"
           : target->system == SYSTEM_NONE    ? "aarch64-unknown-none"
                                              : "aarch64-unknown-linux-gnu";
}

static const char *module(const Target *target)
{
    (void)target;
    return "aarch64";
}

static uint64_t refused(const Target *target)
{
    (void)target;
    return BIT(AARCH64_PLATFORM) | BIT(AARCH64_BASE_POINTER) | BIT(AARCH64_FP) | BIT(AARCH64_SP);
}

/* LLVM has some extensions only as part of an architecture. */
static void allow_extension(Arena *arena, const Target *target, const char *extension,
                            TemplateLines *before, TemplateLines *after)
{
    if (text_is_among(text_of(extension), "jscvt fcma rcpc2 flagm2 frintts v8.5"))
        words_format(arena, before, ".arch armv8.5-a");
    else
        aarch64_dialect.allow_extension(arena, target, extension, before, after);
}

static const char *extension_for(Text word)
{
    return text_is_among(word, "pan uao ssbs dit cvap cvadp") ? "v8.5"
           : text_is_among(word, "tco gva gzva")              ? "memtag"
           : text_is_among(word, "rndr rndrrs")               ? "rng"
                                                              : NULL;
}

static bool transfer(Arena *arena, const Target *target, bool is_load, Register reg, CType type,
                     RustSlot slot, TemplateLines *lines)
{
    (void)target;
    words_format(arena, lines, "%s %c%u, [%s, #%u]", is_load ? "ldr" : "str",
                 reg.file == AARCH64_GENERAL ? 'x' : 'q', reg.number,
                 aarch64_isa.register_name(slot.base), slot.offset);
    return type.size <= AARCH64_VECTOR_SIZE;
}

static void move_stack(Arena *arena, const Target *target, int distance, TemplateLines *lines)
{
    (void)target;
    words_format(arena, lines, "%s sp, sp, #%d", distance < 0 ? "sub" : "add",
                 distance < 0 ? -distance : distance);
}

static void set(Arena *arena, const Target *target, const char *to, unsigned value,
                TemplateLines *lines)
{
    (void)target;
    words_format(arena, lines, "mov %s, #%u", to, value);
}

const RustRules aarch64_rust = {
    .classes = classes,
    .class_count = COUNT_OF(classes),
    .clobber_files = BIT(AARCH64_GENERAL) | BIT(AARCH64_VECTOR),
    .baseline = "simd",
    .triple = triple,
    .module = module,
    .refused = refused,
    .allow_extension = allow_extension,
    .extension_for = extension_for,
    .transfer = transfer,
    .move_stack = move_stack,
    .set = set,
};
