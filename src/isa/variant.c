/* Facts from each target's ABI document and compilers. */
#include "isa/variant.h"

#include <stdlib.h>

#define WINDOWS "(defined(_WIN32) || defined(__CYGWIN__))"
#define DARWIN "defined(__APPLE__)"
#define ARM_ELF "defined(__ELF__) && !defined(__ARMEB__)"
#define CORTEX_M ARM_ELF " && !defined(__ARM_ARCH_ISA_ARM)"
#define CORTEX_A ARM_ELF " && defined(__ARM_ARCH_ISA_ARM)"

const Variant variants[] = {
    {"x86_64", "on Windows", WINDOWS, "x86_64-windows", false},
    {"x86_64", "on Darwin", DARWIN, "x86_64-apple-darwin", false},
    {"x86", "on Windows", WINDOWS, "i686-windows", false},
    {"x86", "without ELF", "!defined(__ELF__) && !" WINDOWS, NULL, false},
    {"aarch64", "on Windows", WINDOWS, "aarch64-windows", false},
    {"aarch64", "on Darwin", DARWIN, "aarch64-apple-darwin", false},
    {"aarch64", "in big-endian mode", "defined(__AARCH64EB__)", NULL, false},
    {"thumb", "without little-endian ELF", "!(" ARM_ELF ")", NULL, false},
    {"thumb", "on Cortex-M with hard float", CORTEX_M " && defined(__ARM_PCS_VFP)",
     "thumbv7em-none-eabihf", true},
    {"thumb", "on Cortex-M", CORTEX_M " && defined(__thumb2__) && !defined(__ARM_PCS_VFP)",
     "thumbv7em-none-eabi", true},
    {"thumb", "without Thumb-2", ARM_ELF " && !defined(__thumb2__) && !defined(__ARM_PCS_VFP)",
     "thumbv6m-none-eabi", false},
    {"thumb", "with soft float", CORTEX_A " && defined(__thumb2__) && !defined(__ARM_PCS_VFP)",
     "thumb-linux-gnueabi", false},
    {"arm", "without little-endian ELF", "!(" ARM_ELF ")", NULL, false},
    {"arm", "with soft float", ARM_ELF " && !defined(__ARM_PCS_VFP)", "arm-linux-gnueabi", false},
    {"riscv64", "with soft float", "defined(__riscv_float_abi_soft)", "riscv64ima-none-elf", false},
    {"riscv64", "with single float", "defined(__riscv_float_abi_single)", "riscv64imaf-none-elf",
     false},
    {"riscv32", "with 16 registers", "defined(__riscv_32e)", NULL, false},
    {"riscv32", "with soft float", "defined(__riscv_float_abi_soft) && !defined(__riscv_32e)",
     "riscv32ima-none-elf", false},
    {"riscv32", "with single float", "defined(__riscv_float_abi_single)", "riscv32imaf-none-elf",
     false},
    {0},
};

static bool is_one_of(const Target *target, const char *names)
{
    return text_is_among(text_of(target->name), names);
}

DataModel data_model(const Target *target)
{
    bool is_windows = target->system == SYSTEM_WINDOWS;
    return (DataModel){
        .long_size = is_windows ? sizeof(int32_t) : target->pointer_size,
        .widest_alignment = is_one_of(target, "x86") && !is_windows ? 4 : 16,
        .least_enum_size = "__ARM_SIZEOF_MINIMAL_ENUM",
        .has_signed_char =
            is_one_of(target, "x86 x86_64") || is_windows || target->system == SYSTEM_DARWIN,
    };
}

/* `int32_t`, `uint_least8_t`, or one of Arm's vectors, such as `float32x4_t`. */
static bool find_numbered_type(const char *name, CType *type)
{
    Text rest = text_of(name);
    bool is_unsigned = text_strip_prefix(&rest, "uint");
    bool is_integer = is_unsigned || text_strip_prefix(&rest, "int");
    bool is_float = text_strip_prefix(&rest, "float") || text_strip_prefix(&rest, "bfloat");
    if (!is_integer && !is_float && !text_strip_prefix(&rest, "poly"))
        return false;
    text_strip_prefix(&rest, "_least");
    char *end;
    uint64_t size = strtoul(rest.start, &end, 10) / 8;
    *type = (CType){is_float ? TYPE_FLOAT : TYPE_INTEGER, !is_unsigned, size};
    if (*end == 'x')
        *type = (CType){TYPE_VECTOR, .size = size * strtoul(end + 1, &end, 10)};
    return strcmp(end, "_t") == 0 && count_bits(type->size) == 1 && type->size <= 16;
}

bool find_usual_type(const Target *target, Text name, CType *type)
{
    enum {
        LONGEST_NAME = 31
    };
    const struct {
        const char *names;
        CType type;
    } types[] = {
        {"bool _Bool char8_t", {TYPE_INTEGER, false, 1}},
        {"char16_t", {TYPE_INTEGER, false, 2}},
        {"char32_t", {TYPE_INTEGER, false, 4}},
        {"wchar_t", {TYPE_INTEGER, false, target->system == SYSTEM_WINDOWS ? 2 : 4}},
        {"size_t uintptr_t", {TYPE_INTEGER, false, target->pointer_size}},
        {"ssize_t ptrdiff_t intptr_t", {TYPE_INTEGER, true, target->pointer_size}},
        {"intmax_t int_fast64_t", {TYPE_INTEGER, true, 8}},
        {"uintmax_t uint_fast64_t", {TYPE_INTEGER, false, 8}},
        {"__int128_t", {TYPE_INTEGER, true, 16}},
        {"__uint128_t", {TYPE_INTEGER, false, 16}},
        {"_Float16", {TYPE_FLOAT, true, 2}},
        {"__m128 __m128d __m128i", {TYPE_VECTOR, false, 16}},
        {"__m256 __m256d __m256i", {TYPE_VECTOR, false, 32}},
        {"__m512 __m512d __m512i", {TYPE_VECTOR, false, 64}},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        *type = types[i].type;
        if (text_is_among(name, types[i].names))
            return true;
    }
    char copy[LONGEST_NAME + 1] = {0};
    memcpy(copy, name.start, name.length <= LONGEST_NAME ? name.length : 0);
    return find_numbered_type(copy, type);
}

const char *usual_macros(Arena *arena, const Target *target)
{
    static const char *const of_platforms[][2] = {
        {"x86_64", "__x86_64__ __amd64__"},
        {"x86", "__i386__"},
        {"aarch64", "__aarch64__"},
        {"thumb", "__arm__ __thumb__"},
        {"arm", "__arm__"},
        {"riscv64", "__riscv __riscv_xlen=64"},
        {"riscv32", "__riscv __riscv_xlen=32"},
    };
    static const char *const of_systems[] = {
        [SYSTEM_LINUX] = "__linux__ __unix__ __ELF__",
        [SYSTEM_WINDOWS] = "_WIN32",
        [SYSTEM_DARWIN] = "__APPLE__ __MACH__",
        [SYSTEM_BSD] = "__unix__ __ELF__",
        [SYSTEM_NONE] = "__ELF__",
    };
    bool is_wide = target->pointer_size == sizeof(uint64_t);
    Buffer macros = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(of_platforms); i++)
        if (is_one_of(target, of_platforms[i][0]))
            buffer_format(&macros, "%s ", of_platforms[i][1]);
    if (is_wide)
        buffer_format(&macros, "%s ", target->system == SYSTEM_WINDOWS ? "_WIN64" : "__LP64__");
    const char *most = is_wide ? "0xffffffffffffffffu" : "0xffffffffu";
    buffer_format(&macros,
                  "%s __STDC__ __STDC_VERSION__=201112L __SIZEOF_POINTER__=%u __SIZEOF_LONG__=%u "
                  "CHAR_BIT=8 UINTPTR_MAX=%s SIZE_MAX=%s UINT8_MAX=0xff UINT16_MAX=0xffff "
                  "UINT32_MAX=0xffffffffu UINT64_MAX=0xffffffffffffffffu INT32_MAX=0x7fffffff "
                  "INT64_MAX=0x7fffffffffffffff UINT32_C(n)=n##u UINT64_C(n)=n##ull",
                  of_systems[target->system], target->pointer_size, data_model(target).long_size,
                  most, most);
    return buffer_text(&macros).start;
}

void target_follow_macros(Arena *arena, Target *target, const char *const *macros, size_t count)
{
    ARRAY(Setting) settings = {0};
    /* inlay reads no other syntax in a function, whatever the compiler's habit. */
    PUSH(arena, &settings, (Setting){SETTING_FLAG, "-masm-syntax-unified"});
    for (const char *const *name = target->isa->compilers->macros; *name; name++)
        for (size_t i = 0; i < count; i++)
            if (text_is((Text){macros[i], strcspn(macros[i], "=")}, *name))
                PUSH(arena, &settings, (Setting){SETTING_MACRO, *name});
    target_configure(target, settings.items, settings.count);
}

const Target *target_of_triple(Arena *arena, const char *name)
{
    Target *target = NEW(arena, Target);
    return name && !platform_named(text_of(name)) && target_find(arena, name, target) ? target
                                                                                      : NULL;
}
