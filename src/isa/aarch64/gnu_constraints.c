/* GCC's constraint letters and register names for AArch64. */
#include "isa/aarch64/convention.h"
#include "isa/aarch64/fixups.h"
#include "isa/conditions.h"

#define ANY UINT64_MAX
#define LARGEST_ADDEND 0xfff000

static const struct {
    char letters[4];
    Aarch64File file;
    uint64_t numbers;
} register_letters[] = {
    {"w", AARCH64_VECTOR, ANY},      {"x", AARCH64_VECTOR, 0xffff},    {"y", AARCH64_VECTOR, 0xff},
    {"Uci", AARCH64_GENERAL, 0xf00}, {"Ucj", AARCH64_GENERAL, 0xf000},
};

/* How many of the shapes of address that gnu_modifiers.c prints each allows. */
static const struct {
    char letters[4];
    uint8_t shapes;
} memory_letters[] = {{"Q", 1}, {"Utv", 1}, {"Ump", 2}, {"Umn", 2}, {"Ust", 2}, {"Utq", 3}};

static bool is_addend(int64_t constant)
{
    uint64_t magnitude = constant < 0 ? 0 - (uint64_t)constant : (uint64_t)constant;
    return magnitude < BIT(ADDEND_BITS) || !(magnitude & low_bits(ADDEND_BITS));
}

static bool is_logical_32(int64_t constant)
{
    uint32_t fields;
    return aarch64_pack_logical((uint64_t)constant, 32, &fields);
}

static bool is_logical_64(int64_t constant)
{
    uint32_t fields;
    return aarch64_pack_logical((uint64_t)constant, 64, &fields);
}

static bool is_move_32(int64_t constant)
{
    unsigned halfword;
    return aarch64_find_halfword((uint32_t)constant, &halfword) ||
           aarch64_find_halfword((uint32_t)~constant, &halfword) || is_logical_32(constant);
}

static bool is_move_64(int64_t constant)
{
    unsigned halfword;
    return aarch64_find_halfword((uint64_t)constant, &halfword) ||
           aarch64_find_halfword((uint64_t)~constant, &halfword) || is_logical_64(constant);
}

/* "Y" is a floating zero. */
static const struct {
    char letters[4];
    int64_t least;
    int64_t most;
    bool (*accepts)(int64_t constant);
} constant_letters[] = {
    {"I", 0, LARGEST_ADDEND, is_addend},
    {"J", -LARGEST_ADDEND, 0, is_addend},
    {"K", INT32_MIN, UINT32_MAX, is_logical_32},
    {"L", INT64_MIN, INT64_MAX, is_logical_64},
    {"M", INT32_MIN, UINT32_MAX, is_move_32},
    {"N", INT64_MIN, INT64_MAX, is_move_64},
    {"Y", 0, 0, NULL},
    {"Z", 0, 0, NULL},
    {"z", 0, 0, NULL},
    {"Ui1", 1, 1, NULL},
    {"UsM", -1, -1, NULL},
    {"Uss", 0, 31, NULL},
    {"Usd", 0, 63, NULL},
    {"S", 1, 0, NULL},
    {"Ush", 1, 0, NULL},
    {"Usa", 1, 0, NULL},
};

/* A value too large for one register is in consecutive ones. */
static Choice registers(const Target *target, Aarch64File file, uint64_t numbers, CType type)
{
    uint8_t whole = target->used_lanes[file];
    bool is_pair = type.size > whole && file != AARCH64_FLAGS;
    return (Choice){.kind = CHOICE_REGISTER,
                    .file = (uint8_t)file,
                    .numbers = numbers,
                    .width = type.size && type.size < whole ? (uint8_t)type.size : whole,
                    .count = is_pair ? 2 : 1,
                    .is_even_pair = is_pair};
}

static Choice register_class(const Target *target, Aarch64File file, uint64_t numbers, CType type)
{
    return registers(target, file, numbers & target->allocatable.numbers[file], type);
}

Choice aarch64_general_register(const Target *target, CType type)
{
    return register_class(target, AARCH64_GENERAL, ANY, type);
}

static Choice memory(const Target *target, uint8_t shapes)
{
    Choice choice = aarch64_general_register(target, (CType){.size = AARCH64_GENERAL_SIZE});
    choice.kind = CHOICE_MEMORY;
    choice.shapes = shapes;
    choice.may_use_frame = shapes > 1;
    return choice;
}

Choice aarch64_any_memory(const Target *target)
{
    return memory(target, 3);
}

static bool take_choice(const Target *target, Text *letters, CType type, Choice *choice)
{
    for (size_t i = 0; i < COUNT_OF(register_letters); i++) {
        if (text_strip_prefix(letters, register_letters[i].letters)) {
            *choice =
                register_class(target, register_letters[i].file, register_letters[i].numbers, type);
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(memory_letters); i++) {
        if (text_strip_prefix(letters, memory_letters[i].letters)) {
            *choice = memory(target, memory_letters[i].shapes);
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(constant_letters); i++) {
        if (text_strip_prefix(letters, constant_letters[i].letters)) {
            *choice =
                (Choice){CHOICE_CONSTANT, .least = constant_letters[i].least,
                         .most = constant_letters[i].most, .accepts = constant_letters[i].accepts,
                         .takes_symbols = constant_letters[i].least > constant_letters[i].most};
            return true;
        }
    }
    if (!text_strip_prefix(letters, "k"))
        return take_flag_output(letters, AARCH64_FLAGS, choice);
    /* The stack pointer serves only for a value that is already there. */
    *choice = aarch64_general_register(target, type);
    return true;
}

bool aarch64_constraint(Arena *arena, const Target *target, Text *letters, CType type,
                        Choices *choices)
{
    Choice choice;
    if (!take_choice(target, letters, type, &choice))
        return false;
    PUSH(arena, choices, choice);
    return true;
}

/* GCC also calls x0 `r0`, and v0 `z0`. */
static bool find_gnu_register(Text name, Register *reg)
{
    char renamed[sizeof "x30"];
    if (text_is(name, "cc") || text_is(name, "nzcv")) {
        *reg = (Register){.file = AARCH64_FLAGS};
        return true;
    }
    if (name.length && name.length < sizeof renamed && (*name.start == 'r' || *name.start == 'z')) {
        memcpy(renamed, name.start, name.length);
        renamed[0] = *name.start == 'r' ? 'x' : 'v';
        name.start = renamed;
    }
    return aarch64_isa.find_register(name, reg) && reg->file != AARCH64_ZERO;
}

bool aarch64_named_register(const Target *target, Text name, CType type, Choice *choice)
{
    Register reg;
    if (!text_strip_prefix(&name, "%"))
        text_strip_prefix(&name, "#");
    if (!find_gnu_register(name, &reg))
        return false;
    *choice = registers(target, reg.file, 0, type);
    choice->numbers = bit_run(reg.number, choice->count);
    return reg.number + choice->count <= AARCH64_REGISTER_COUNT;
}

const char *aarch64_clobber_name(const Target *target, Register reg)
{
    reg.offset = 0;
    reg.size = target->used_lanes[reg.file];
    return reg.file == AARCH64_FLAGS ? "cc" : aarch64_isa.register_name(reg);
}
