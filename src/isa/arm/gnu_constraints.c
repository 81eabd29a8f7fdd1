/* GCC's constraint letters and register names for Arm. */
#include "isa/arm/convention.h"

enum {
    LOW_REGISTERS = 0xff,
    SINGLE_REGISTERS = 0xff, /* the q registers that have s registers */
    FIRST_EIGHT_DOUBLES = 0x0f,
    SHAPE_COUNT = 3,
};

static bool is_arm_constant(int64_t value)
{
    uint32_t bits;
    return arm_pack_constant((uint32_t)value, false, &bits);
}

static bool is_thumb_constant(int64_t value)
{
    uint32_t bits;
    return arm_pack_constant((uint32_t)value, true, &bits);
}

static bool is_inverted_arm_constant(int64_t value)
{
    return is_arm_constant(~value);
}

static bool is_inverted_thumb_constant(int64_t value)
{
    return is_thumb_constant(~value);
}

static bool is_negated_arm_constant(int64_t value)
{
    return is_arm_constant(-value);
}

static bool is_negated_thumb_constant(int64_t value)
{
    return is_thumb_constant(-value);
}

static bool is_shift_or_power(int64_t value)
{
    return (0 <= value && value <= WORD_BITS) || count_bits((uint32_t)value) == 1;
}

static bool is_shifted_byte(int64_t value)
{
    return !(uint32_t)value || (uint32_t)value >> first_bit((uint32_t)value) <= UINT8_MAX;
}

static bool is_whole_words(int64_t value)
{
    return value % ARM_WORD == 0;
}

enum {
    IN_ARM = 1,
    IN_THUMB2 = 2,
    IN_THUMB1 = 4,
    IN_32_BIT = IN_ARM | IN_THUMB2,
};

/* A letter that no row gives for the state allows nothing there. */
static const struct {
    char letters[3];
    unsigned states;
    int64_t least;
    int64_t most;
    bool (*accepts)(int64_t value);
} constant_letters[] = {
    {"I", IN_ARM, INT32_MIN, UINT32_MAX, is_arm_constant},
    {"I", IN_THUMB2, INT32_MIN, UINT32_MAX, is_thumb_constant},
    {"I", IN_THUMB1, 0, 255, NULL},
    {"J", IN_32_BIT, -4095, 4095, NULL},
    {"J", IN_THUMB1, -255, -1, NULL},
    {"K", IN_ARM, INT32_MIN, UINT32_MAX, is_inverted_arm_constant},
    {"K", IN_THUMB2, INT32_MIN, UINT32_MAX, is_inverted_thumb_constant},
    {"K", IN_THUMB1, INT32_MIN, UINT32_MAX, is_shifted_byte},
    {"L", IN_ARM, INT32_MIN, UINT32_MAX, is_negated_arm_constant},
    {"L", IN_THUMB2, INT32_MIN, UINT32_MAX, is_negated_thumb_constant},
    {"L", IN_THUMB1, -7, 7, NULL},
    {"M", IN_32_BIT, INT32_MIN, UINT32_MAX, is_shift_or_power},
    {"M", IN_THUMB1, 0, 1020, is_whole_words},
    {"N", IN_THUMB1, 0, 31, NULL},
    {"O", IN_THUMB1, -508, 508, is_whole_words},
    {"j", IN_32_BIT | IN_THUMB1, 0, UINT16_MAX, NULL},
    {"Pj", IN_THUMB2, 0, 4095, NULL},
    {"PJ", IN_THUMB2, -4095, 0, NULL},
    {"Py", IN_THUMB2, 0, 255, NULL},
    {"Pz", IN_THUMB2, 0, 0, NULL},
    {"G", IN_32_BIT, 0, 0, NULL},
};

/* With how many shapes of address each allows: a bare register, an offset, and an index. */
static const struct {
    char letters[3];
    uint8_t shapes;
} memory_letters[] = {{"Q", 1},  {"Ua", 1}, {"Um", 1}, {"Un", 1}, {"Us", 1}, {"Ut", 1},
                      {"Uu", 1}, {"Uv", 2}, {"Uy", 2}, {"Uh", 2}, {"Uw", 2}, {"Uq", 3}};

static Choice registers(ArmFile file, uint64_t numbers, CType type)
{
    uint8_t whole = file == ARM_CORE ? ARM_WORD : ARM_Q_SIZE;
    bool is_pair = type.size > whole;
    return (Choice){.kind = CHOICE_REGISTER,
                    .file = (uint8_t)file,
                    .numbers = numbers,
                    .width = type.size && type.size < whole ? (uint8_t)type.size : whole,
                    .count = is_pair ? 2 : 1,
                    .is_even_pair = is_pair && file == ARM_CORE};
}

static Choice register_class(const Target *target, ArmFile file, uint64_t numbers, CType type)
{
    if (file == ARM_VECTOR && type.size <= ARM_WORD)
        numbers &= SINGLE_REGISTERS;
    Choice choice = registers(file, numbers & target->allocatable.numbers[file], type);
    if (choice.is_even_pair)
        choice.numbers &= low_bits(ARM_IP);
    return choice;
}

Choice arm_general_register(const Target *target, CType type)
{
    return register_class(target, ARM_CORE, UINT64_MAX, type);
}

Choice arm_any_memory(const Target *target)
{
    uint64_t bases = is_thumb1(target) ? LOW_REGISTERS : UINT64_MAX;
    return (Choice){.kind = CHOICE_MEMORY,
                    .file = ARM_CORE,
                    .numbers = bases & target->allocatable.numbers[ARM_CORE],
                    .width = ARM_WORD,
                    .count = 1,
                    .shapes = SHAPE_COUNT,
                    .may_use_frame = true};
}

static bool take_register_letter(const Target *target, Text *letters, CType type, Choice *choice)
{
    bool in_thumb = is_thumb(&target->mode);
    const struct {
        const char *letters;
        ArmFile file;
        uint64_t numbers;
    } classes[] = {
        {"l", ARM_CORE, in_thumb ? LOW_REGISTERS : UINT64_MAX},
        {"h", ARM_CORE, in_thumb ? ~(uint64_t)LOW_REGISTERS : 0},
        {"b", ARM_CORE, in_thumb ? LOW_REGISTERS : 0},
        {"k", ARM_CORE, 0}, /* sp, which holds no operand */
        {"Cs", ARM_CORE, low_bits(4) | BIT(ARM_IP)},
        {"Ts", ARM_CORE, UINT64_MAX},
        {"Te", ARM_CORE, 0x5555},
        {"To", ARM_CORE, 0xaaaa},
        {"t", ARM_VECTOR, SINGLE_REGISTERS},
        {"w", ARM_VECTOR, UINT64_MAX},
        {"x", ARM_VECTOR, FIRST_EIGHT_DOUBLES},
    };
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (text_strip_prefix(letters, classes[i].letters)) {
            *choice = register_class(target, classes[i].file, classes[i].numbers, type);
            return true;
        }
    }
    return false;
}

static bool take_memory_letter(const Target *target, Text *letters, Choice *choice)
{
    for (size_t i = 0; i < COUNT_OF(memory_letters); i++) {
        if (text_strip_prefix(letters, memory_letters[i].letters)) {
            *choice = arm_any_memory(target);
            choice->shapes = memory_letters[i].shapes;
            choice->may_use_frame = choice->shapes > 1;
            return true;
        }
    }
    return false;
}

static bool take_constant_letter(Arena *arena, const Target *target, Text *letters,
                                 Choices *choices)
{
    unsigned state = !is_thumb(&target->mode) ? IN_ARM : is_thumb1(target) ? IN_THUMB1 : IN_THUMB2;
    Text after = *letters;
    for (size_t i = 0; i < COUNT_OF(constant_letters); i++) {
        Text rest = *letters;
        if (!text_strip_prefix(&rest, constant_letters[i].letters))
            continue;
        after = rest;
        if (constant_letters[i].states & state)
            PUSH(arena, choices,
                 (Choice){CHOICE_CONSTANT, .least = constant_letters[i].least,
                          .most = constant_letters[i].most,
                          .accepts = constant_letters[i].accepts});
    }
    bool is_taken = after.length != letters->length;
    *letters = after;
    return is_taken;
}

bool arm_constraint(Arena *arena, const Target *target, Text *letters, CType type, Choices *choices)
{
    Choice choice;
    if (!take_flag_output(letters, ARM_FLAGS, &choice) &&
        !take_register_letter(target, letters, type, &choice) &&
        !take_memory_letter(target, letters, &choice))
        return take_constant_letter(arena, target, letters, choices);
    PUSH(arena, choices, choice);
    return true;
}

bool arm_named_register(const Target *target, Text name, CType type, Choice *choice)
{
    (void)target;
    Register reg;
    if (text_is(name, "vfpcc") || text_is(name, "apsrq") || text_is(name, "apsrge")) {
        uint8_t lane = name.start[0] == 'v'     ? ARM_FLAG_FLOAT
                       : text_is(name, "apsrq") ? ARM_FLAG_Q
                                                : ARM_FLAG_GE;
        *choice =
            (Choice){CHOICE_REGISTER, ARM_FLAGS, BIT(0), .width = 1, .offset = lane, .count = 1};
        return !type.size;
    }
    if (!table_find_register(&arm_table, name, &reg))
        return false;
    *choice = registers((ArmFile)reg.file, 0, type);
    choice->numbers = bit_run(reg.number, choice->count) & low_bits(ARM_REGISTER_COUNT);
    choice->offset = reg.offset;
    choice->is_even_pair = false;
    if (!type.size)
        choice->width = reg.size;
    return choice->offset + choice->width <= ARM_Q_SIZE;
}

const char *arm_clobber_name(const Target *target, Register reg)
{
    (void)target;
    if (reg.file == ARM_FLAGS)
        return "cc";
    if (reg.file == ARM_CORE)
        return table_register_name(&arm_table, core_register(reg.number));
    unsigned last = reg.size ? reg.offset + reg.size - 1U : ARM_Q_SIZE - 1;
    unsigned size = reg.size ? ARM_WORD : ARM_Q_SIZE;
    while (reg.offset / size != last / size ||
           (size == ARM_WORD && !(BIT(reg.number) & SINGLE_REGISTERS)))
        size *= 2;
    reg.offset = (uint8_t)(reg.offset / size * size);
    reg.size = (uint8_t)size;
    return table_register_name(&arm_table, reg);
}
