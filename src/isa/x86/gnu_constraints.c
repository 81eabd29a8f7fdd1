/* GCC's constraint letters and register names for x86. */
#include "isa/x86/convention.h"

#define ANY UINT64_MAX
#define ABCD (BIT(X86_AX) | BIT(X86_BX) | BIT(X86_CX) | BIT(X86_DX))

static const struct {
    char letters[3];
    X86File file;
    uint64_t numbers;
} register_letters[] = {
    {"a", X86_GENERAL, BIT(X86_AX)},
    {"b", X86_GENERAL, BIT(X86_BX)},
    {"c", X86_GENERAL, BIT(X86_CX)},
    {"d", X86_GENERAL, BIT(X86_DX)},
    {"S", X86_GENERAL, BIT(X86_SI)},
    {"D", X86_GENERAL, BIT(X86_DI)},
    {"A", X86_GENERAL, BIT(X86_AX) | BIT(X86_DX)},
    {"Q", X86_GENERAL, ABCD},
    {"R", X86_GENERAL, 0xff},
    {"l", X86_GENERAL, ANY},
    {"jr", X86_GENERAL, ANY},
    {"jR", X86_GENERAL, ANY},
    {"f", X86_X87, ANY},
    {"t", X86_X87, BIT(0)},
    {"u", X86_X87, BIT(1)},
    {"y", X86_MMX, ANY},
    {"Ym", X86_MMX, ANY},
    {"x", X86_VECTOR, 0xffff},
    {"Yi", X86_VECTOR, 0xffff},
    {"Y2", X86_VECTOR, 0xffff},
    {"Yt", X86_VECTOR, 0xffff},
    {"Yr", X86_VECTOR, 0xff},
    {"Yz", X86_VECTOR, BIT(0)},
    {"v", X86_VECTOR, ANY},
    {"Yv", X86_VECTOR, ANY},
    {"Yw", X86_VECTOR, ANY},
    {"k", X86_MASK, ANY},
    {"Yk", X86_MASK, ~BIT(0)},
};

/* "L" takes three values, so it has three rows. "G" and "C" are floating and vector constants. */
static const struct {
    char letters[3];
    int64_t least;
    int64_t most;
    bool takes_symbols;
} constant_letters[] = {
    {"I", 0, 31, false},
    {"J", 0, 63, false},
    {"K", INT8_MIN, INT8_MAX, false},
    {"L", UINT8_MAX, UINT8_MAX, false},
    {"L", UINT16_MAX, UINT16_MAX, false},
    {"L", UINT32_MAX, UINT32_MAX, false},
    {"M", 0, 3, false},
    {"N", 0, UINT8_MAX, false},
    {"O", 0, INT8_MAX, false},
    {"e", INT32_MIN, INT32_MAX, true},
    {"We", INT32_MIN, INT32_MAX, true},
    {"Wd", INT32_MIN, INT32_MAX, false},
    {"Z", 0, UINT32_MAX, true},
    {"Wz", 0, UINT32_MAX, true},
    {"Wf", 0, UINT32_MAX, false},
    {"Ws", 1, 0, true},
    {"G", 0, 1, false},
    {"C", 0, 0, false},
};

/* Each may also be negated with a leading `n`. */
static const struct {
    char name[3];
    Lanes flags;
} conditions[] = {
    {"a", BIT(X86_CF) | BIT(X86_ZF)},
    {"ae", BIT(X86_CF)},
    {"b", BIT(X86_CF)},
    {"be", BIT(X86_CF) | BIT(X86_ZF)},
    {"c", BIT(X86_CF)},
    {"e", BIT(X86_ZF)},
    {"z", BIT(X86_ZF)},
    {"g", BIT(X86_ZF) | BIT(X86_SF) | BIT(X86_OF)},
    {"ge", BIT(X86_SF) | BIT(X86_OF)},
    {"l", BIT(X86_SF) | BIT(X86_OF)},
    {"le", BIT(X86_ZF) | BIT(X86_SF) | BIT(X86_OF)},
    {"o", BIT(X86_OF)},
    {"p", BIT(X86_PF)},
    {"s", BIT(X86_SF)},
};

static Choice registers(const Target *target, X86File file, uint64_t numbers, CType type)
{
    uint8_t width = target->used_lanes[file];
    bool is_pair = file == X86_GENERAL && type.size > width && count_bits(numbers) > 1;
    /* The compiler converts any floating type to and from the whole of an x87 register. */
    if (file != X86_X87 && type.size && type.size < width)
        width = (uint8_t)type.size;
    return (Choice){.kind = CHOICE_REGISTER,
                    .file = (uint8_t)file,
                    .numbers = numbers,
                    .width = width,
                    .count = is_pair ? 2 : 1};
}

static Choice register_class(const Target *target, X86File file, uint64_t numbers, CType type)
{
    return registers(target, file, numbers & target->allocatable.numbers[file], type);
}

Choice x86_general_register(const Target *target, CType type)
{
    return register_class(target, X86_GENERAL, ANY, type);
}

Choice x86_any_memory(const Target *target)
{
    Choice choice = x86_general_register(target, (CType){.size = target->mode.address_size});
    choice.kind = CHOICE_MEMORY;
    choice.shapes = 1;
    choice.may_use_frame = true;
    return choice;
}

static bool take_condition(Text *letters, Choice *choice)
{
    Text name = *letters;
    if (!text_strip_prefix(&name, "@cc"))
        return false;
    text_strip_prefix(&name, "n");
    for (size_t i = 0; i < COUNT_OF(conditions); i++) {
        if (text_is(name, conditions[i].name)) {
            *choice = (Choice){CHOICE_FLAGS, X86_FLAGS, BIT(0), .flags = conditions[i].flags};
            *letters = text_after(*letters, letters->length);
            return true;
        }
    }
    return false;
}

static bool take_place(const Target *target, Text *letters, CType type, Choice *choice)
{
    for (size_t i = 0; i < COUNT_OF(register_letters); i++) {
        if (text_strip_prefix(letters, register_letters[i].letters)) {
            *choice =
                register_class(target, register_letters[i].file, register_letters[i].numbers, type);
            return true;
        }
    }
    if (text_strip_prefix(letters, "q"))
        *choice = register_class(target, X86_GENERAL, x86_is_long_mode(target) ? ANY : ABCD, type);
    else if (text_strip_prefix(letters, "U"))
        *choice =
            register_class(target, X86_GENERAL, ~target->preserved.numbers[X86_GENERAL], type);
    else if (text_strip_prefix(letters, "Bm") || text_strip_prefix(letters, "jm"))
        *choice = x86_any_memory(target);
    else if (text_strip_prefix(letters, "Ts") || text_strip_prefix(letters, "Tv"))
        *choice = x86_general_register(target, type);
    else
        return take_condition(letters, choice);
    return true;
}

bool x86_constraint(Arena *arena, const Target *target, Text *letters, CType type, Choices *choices)
{
    Choice choice;
    /* One word goes in either register, and instructions write both without naming them. */
    if (type.size <= target->used_lanes[X86_GENERAL] && text_strip_prefix(letters, "A")) {
        choice = register_class(target, X86_GENERAL, BIT(X86_AX), type);
        choice.is_separate = true;
        PUSH(arena, choices, choice);
        choice.numbers = BIT(X86_DX);
        PUSH(arena, choices, choice);
        return true;
    }
    if (take_place(target, letters, type, &choice)) {
        PUSH(arena, choices, choice);
        return true;
    }
    const Text all = *letters;
    for (size_t i = 0; i < COUNT_OF(constant_letters); i++) {
        Text rest = all;
        if (!text_strip_prefix(&rest, constant_letters[i].letters))
            continue;
        *letters = rest;
        PUSH(arena, choices,
             (Choice){.kind = CHOICE_CONSTANT,
                      .least = constant_letters[i].least,
                      .most = constant_letters[i].most,
                      .takes_symbols = constant_letters[i].takes_symbols});
    }
    return letters->length < all.length;
}

static bool find_gnu_register(Text name, Register *reg)
{
    static const char *const status_names[] = {"flags", "fpsr", "fpcr", "dirflag"};
    /* GCC numbers its first registers in an order of its own. */
    static const X86General by_number[] = {X86_AX, X86_DX, X86_CX, X86_BX,
                                           X86_SI, X86_DI, X86_BP, X86_SP};
    size_t digit = name.length == 1 ? (size_t)(name.start[0] - '0') : SIZE_MAX;
    size_t slot = name.length == 5 ? (size_t)(name.start[3] - '0') : SIZE_MAX;
    for (size_t i = 0; i < COUNT_OF(status_names); i++) {
        if (text_is(name, status_names[i])) {
            *reg = (Register){.file = X86_FLAGS};
            return true;
        }
    }
    if (digit < COUNT_OF(by_number))
        *reg = (Register){.file = X86_GENERAL, .number = (uint8_t)by_number[digit]};
    else if (text_is(name, "st"))
        *reg = (Register){.file = X86_X87};
    else if (slot < 8 && memcmp(name.start, "st(", 3) == 0 && name.start[4] == ')')
        *reg = (Register){.file = X86_X87, .number = (uint8_t)slot};
    else
        return x86_isa.find_register(name, reg);
    return true;
}

bool x86_named_register(const Target *target, Text name, CType type, Choice *choice)
{
    Register reg;
    if (!text_strip_prefix(&name, "%"))
        text_strip_prefix(&name, "#");
    if (!find_gnu_register(name, &reg))
        return false;
    *choice = registers(target, reg.file, BIT(reg.number), type);
    /* A double word that is put in eax goes on in edx, and one in edx in ecx, and so on. */
    static const X86General next[] = {[X86_AX] = X86_DX, [X86_DX] = X86_CX, [X86_CX] = X86_BX,
                                      [X86_BX] = X86_SI, [X86_SI] = X86_DI, [X86_DI] = X86_BP};
    if (reg.file == X86_GENERAL && type.size > choice->width && reg.number < X86_R15) {
        choice->numbers |= BIT(reg.number < X86_R8 ? next[reg.number] : reg.number + 1U);
        choice->count = 2;
        choice->is_high_first = first_bit(choice->numbers) != reg.number;
    }
    return true;
}

const char *x86_clobber_name(const Target *target, Register reg)
{
    static const char *const x87_names[] = {"st",    "st(1)", "st(2)", "st(3)",
                                            "st(4)", "st(5)", "st(6)", "st(7)"};
    if (reg.file == X86_X87)
        return x87_names[reg.number % COUNT_OF(x87_names)];
    reg.offset = 0;
    reg.size = reg.file == X86_VECTOR ? X86_XMM_SIZE : target->used_lanes[reg.file];
    return x86_isa.register_name(reg);
}
