/* Arm and Thumb in Rust's `asm!`. Its vector types and features are unstable here, so no class has
 * the floating-point registers, and directives ask for the extensions. */
#include "isa/rust.h"
#include "isa/arm/convention.h"

enum {
    LOW_REGISTERS = 0xff,
};

static const RustClass classes[] = {{"reg", ARM_CORE, 0, UINT16_MAX, .modifiers = "--"}};

static bool has(const Target *target, unsigned feature)
{
    return has_feature(&target->mode.features, feature);
}

static bool is_cramped(const Target *target)
{
    return is_thumb(&target->mode) && !has(target, ARM_FEATURE_THUMB2);
}

static const char *triple(const Target *target)
{
    if (!is_thumb(&target->mode))
        return "armv7-unknown-linux-gnueabihf";
    if (has(target, ARM_FEATURE_APPLICATION))
        return "thumbv7neon-unknown-linux-gnueabihf";
    return is_cramped(target)             ? "thumbv6m-none-eabi"
           : has(target, ARM_FEATURE_VFP) ? "thumbv7em-none-eabihf"
           : has(target, ARM_FEATURE_DSP) ? "thumbv7em-none-eabi"
                                          : "thumbv7m-none-eabi";
}

static uint64_t refused(const Target *target)
{
    bool has_low_frame = is_thumb(&target->mode) || target->system == SYSTEM_DARWIN;
    bool has_high_frame = !is_thumb(&target->mode) || target->system == SYSTEM_WINDOWS;
    return BIT(ARM_BASE_POINTER) | BIT(ARM_PLATFORM) | BIT(ARM_SP) | BIT(ARM_PC) |
           (has_low_frame ? BIT(THUMB_FRAME_POINTER) : 0) |
           (has_high_frame ? BIT(ARM_FRAME_POINTER) : 0);
}

static uint64_t clobbers_only(const Target *target)
{
    return is_cramped(target) ? ~(uint64_t)LOW_REGISTERS : 0;
}

/* Each `.fpu` replaces the last, so this names all that the function is built with. */
static const char *unit_name(const Target *target)
{
    bool has_neon = has(target, ARM_FEATURE_NEON);
    if (has(target, ARM_FEATURE_CRYPTO))
        return "crypto-neon-fp-armv8";
    if (has(target, ARM_FEATURE_FPV5))
        return has_neon ? "neon-fp-armv8" : "fp-armv8";
    if (has(target, ARM_FEATURE_VFPV4))
        return has_neon ? "neon-vfpv4" : "vfpv4";
    return has_neon ? "neon-fp16" : "vfpv3-fp16";
}

static void allow_extension(Arena *arena, const Target *target, const char *extension,
                            TemplateLines *before, TemplateLines *after)
{
    Text name = text_of(extension);
    if (!has(target, ARM_FEATURE_APPLICATION))
        return;
    if (text_is_among(name, "v8 crc crypto"))
        words_format(arena, before, ".arch armv8-a");
    if (text_is_among(name, "fp16 vfpv4 fpv5 neon simd crypto"))
        words_format(arena, before, ".fpu %s", unit_name(target));
    if (text_is_among(name, "idiv crc mp sec virt"))
        arm_dialect.allow_extension(arena, target, extension, before, after);
}

static bool transfer(Arena *arena, const Target *target, bool is_load, Register reg, CType type,
                     RustSlot slot, TemplateLines *lines)
{
    const char *operation = is_load ? "ldr" : "str";
    const char *base = arm_isa.register_name(slot.base);
    if (reg.file == ARM_CORE) {
        words_format(arena, lines, "%s %s, [%s, #%u]", operation, arm_isa.register_name(reg), base,
                     slot.offset);
        return !(clobbers_only(target) & BIT(reg.number));
    }
    for (unsigned half = 0; (uint64_t)half * ARM_D_SIZE < type.size; half++)
        words_format(arena, lines, "v%s d%u, [%s, #%u]", operation, 2U * reg.number + half, base,
                     slot.offset + half * ARM_D_SIZE);
    return type.size <= ARM_Q_SIZE;
}

static void move_stack(Arena *arena, const Target *target, int distance, TemplateLines *lines)
{
    (void)target;
    words_format(arena, lines, "%s sp, #%d", distance < 0 ? "sub" : "add",
                 distance < 0 ? -distance : distance);
}

static void set(Arena *arena, const Target *target, const char *to, unsigned value,
                TemplateLines *lines)
{
    (void)target;
    words_format(arena, lines, "movs %s, #%u", to, value);
}

const RustRules arm_rust = {
    .classes = classes,
    .class_count = COUNT_OF(classes),
    .clobber_files = BIT(ARM_CORE) | BIT(ARM_VECTOR),
    .baseline = "aprofile fp.dp",
    .triple = triple,
    .refused = refused,
    .clobbers_only = clobbers_only,
    .allow_extension = allow_extension,
    .transfer = transfer,
    .move_stack = move_stack,
    .set = set,
};
