/* x86 in Rust's `asm!`. LLVM's assembler takes every extension unasked. */
#include "isa/rust.h"
#include "isa/x86/convention.h"

#define ABCD (BIT(X86_AX) | BIT(X86_BX) | BIT(X86_CX) | BIT(X86_DX))
#define VECTOR_MODIFIERS "xx ty gz"

static const RustClass classes[] = {
    {"reg", X86_GENERAL, 8, 0xffff, .modifiers = "bl wx ke q-"},
    {"reg", X86_GENERAL, 4, 0xff, .modifiers = "wx k-"},
    {"reg_abcd", X86_GENERAL, 8, ABCD, .modifiers = "bl hh wx ke q-"},
    {"reg_abcd", X86_GENERAL, 4, ABCD, .modifiers = "bl hh wx k-"},
    {"xmm_reg", X86_VECTOR, 0, 0xffff, 4 + 8 + X86_XMM_SIZE, RUST_SCALARS,
     .modifiers = VECTOR_MODIFIERS, .prefix = "xmm", .vector_type = "__m128i"},
    {"ymm_reg", X86_VECTOR, 0, 0xffff, X86_YMM_SIZE, .modifiers = VECTOR_MODIFIERS, .prefix = "ymm",
     .vector_type = "__m256i", .feature = "avx"},
    {"zmm_reg", X86_VECTOR, 0, UINT32_MAX, X86_ZMM_SIZE, .modifiers = VECTOR_MODIFIERS,
     .prefix = "zmm", .vector_type = "__m512i", .feature = "avx512f"},
    {"kreg", X86_MASK, 0, 0xfe, 1 + 2, RUST_INTEGERS, .modifiers = "--", .feature = "avx512f"},
    {"kreg", X86_MASK, 0, 0xfe, 4 + 8, RUST_INTEGERS, .modifiers = "--", .feature = "avx512bw"},
};

static const char *triple(const Target *target)
{
    bool is_long = x86_is_long_mode(target);
    if (target->system == SYSTEM_WINDOWS)
        return is_long ? "x86_64-pc-windows-gnu" : "i686-pc-windows-gnu";
    if (target->system == SYSTEM_DARWIN)
        return is_long ? "x86_64-apple-darwin" : "i686-apple-darwin";
    return is_long ? "x86_64-unknown-linux-gnu" : "i686-unknown-linux-gnu";
}

static const char *module(const Target *target)
{
    return x86_is_long_mode(target) ? "x86_64" : "x86";
}

static uint64_t refused(const Target *target)
{
    return BIT(X86_SP) | BIT(X86_BP) | BIT(x86_is_long_mode(target) ? X86_BX : X86_SI);
}

static bool is_att(const Target *target)
{
    return target->mode.syntax == X86_ATT;
}

static const char *named(Arena *arena, const Target *target, Register reg)
{
    return format_text(arena, "%s%s", is_att(target) ? "%" : "", x86_isa.register_name(reg));
}

static const char *address(Arena *arena, const Target *target, Register base, int offset)
{
    const char *name = named(arena, target, base);
    return is_att(target) ? format_text(arena, "%d(%s)", offset, name)
                          : format_text(arena, "[%s%+d]", name, offset);
}

static void add_move(Arena *arena, const Target *target, const char *mnemonic, const char *to,
                     const char *from, TemplateLines *lines)
{
    bool is_reversed = is_att(target);
    words_format(arena, lines, "%s %s, %s", mnemonic, is_reversed ? from : to,
                 is_reversed ? to : from);
}

static bool transfer_x87(Arena *arena, const Target *target, bool is_load, CType type,
                         const char *memory, TemplateLines *lines)
{
    static const char *const suffixes[] = {"s", "l", "t"};
    static const char *const keywords[] = {" dword ptr", " qword ptr", " tbyte ptr"};
    if (type.class != TYPE_FLOAT || type.size < sizeof(float))
        return false;
    size_t rank = (size_t)(type.size > sizeof(float)) + (type.size > sizeof(double));
    words_format(arena, lines, "%s%s %s", is_load ? "fld" : "fstp",
                 is_att(target) ? suffixes[rank] : keywords[rank], memory);
    return true;
}

/* Also sets the part of the register that is moved. NULL if there is none. */
static const char *moving_mnemonic(Register *reg, CType type)
{
    enum {
        VEX_REGISTER_COUNT = 16
    };
    if (reg->file == X86_GENERAL)
        return "mov";
    reg->size = X86_MMX_SIZE;
    if (reg->file == X86_MMX)
        return "movq";
    if (reg->file == X86_MASK)
        return type.size > 2 ? "kmovq" : "kmovw";
    reg->size = type.size > X86_YMM_SIZE   ? X86_ZMM_SIZE
                : type.size > X86_XMM_SIZE ? X86_YMM_SIZE
                                           : X86_XMM_SIZE;
    if (reg->file != X86_VECTOR)
        return NULL;
    return reg->size > X86_XMM_SIZE || reg->number >= VEX_REGISTER_COUNT ? "vmovups" : "movups";
}

static bool transfer(Arena *arena, const Target *target, bool is_load, Register reg, CType type,
                     RustSlot slot, TemplateLines *lines)
{
    const char *memory = address(arena, target, slot.base, (int)slot.offset);
    if (reg.file == X86_X87)
        return transfer_x87(arena, target, is_load, type, memory, lines);
    const char *mnemonic = moving_mnemonic(&reg, type);
    if (!mnemonic)
        return false;
    const char *name = named(arena, target, reg);
    add_move(arena, target, mnemonic, is_load ? name : memory, is_load ? memory : name, lines);
    return true;
}

static const char *filler(const Target *target, bool is_push)
{
    return is_push ? "fldz" : is_att(target) ? "fstp %st(0)" : "fstp st(0)";
}

/* Rust wants the x87 stack empty, and MMX fills it. */
static const char *closing_line(unsigned file)
{
    return file == X86_MMX ? "emms" : NULL;
}

static void move_stack(Arena *arena, const Target *target, int distance, TemplateLines *lines)
{
    Register stack = {X86_GENERAL, X86_SP, .size = target->mode.address_size};
    add_move(arena, target, "lea", named(arena, target, stack),
             address(arena, target, stack, distance), lines);
}

static void set(Arena *arena, const Target *target, const char *to, unsigned value,
                TemplateLines *lines)
{
    const char *prefix = is_att(target) && *to != '{' ? "%" : "";
    add_move(arena, target, "mov", format_text(arena, "%s%s", prefix, to),
             format_text(arena, "%s%u", is_att(target) ? "$" : "", value), lines);
}

static void swap(Arena *arena, const Target *target, Register a, Register b, TemplateLines *lines)
{
    add_move(arena, target, "xchg", named(arena, target, a), named(arena, target, b), lines);
}

const RustRules x86_rust = {
    .classes = classes,
    .class_count = COUNT_OF(classes),
    .clobber_files = BIT(X86_GENERAL) | BIT(X86_VECTOR) | BIT(X86_MASK) | BIT(X86_MMX) |
                     BIT(X86_X87) | BIT(X86_TILE),
    .first_syntax = "att_syntax",
    .triple = triple,
    .module = module,
    .refused = refused,
    .transfer = transfer,
    .filler = filler,
    .closing_line = closing_line,
    .move_stack = move_stack,
    .set = set,
    .swap = swap,
};
