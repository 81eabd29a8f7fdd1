/* GCC's constraint letters and operand modifiers for RISC-V. */
#include "isa/riscv/convention.h"

#include <inttypes.h>

#define ANY UINT32_MAX
#define SHORT 0x0000ff00U        /* x8 to x15, or f8 to f15 */
#define SIBLING_CALL 0xf003fcc0U /* t1, t2, a0 to a7 and t3 to t6 */
#define INDIRECT_CALL 0xffffffc0U

static const struct {
    const char *letters;
    RiscvFile file;
    uint32_t numbers;
    bool is_even_pair;
} register_letters[] = {
    {"f", RISCV_FLOAT, ANY, false},
    {"cf", RISCV_FLOAT, SHORT, false},
    {"cr", RISCV_GENERAL, SHORT, false},
    {"cR", RISCV_GENERAL, SHORT, true},
    {"R", RISCV_GENERAL, ANY, true},
    {"j", RISCV_GENERAL, SIBLING_CALL, false},
    {"l", RISCV_GENERAL, INDIRECT_CALL, false},
    {"vr", RISCV_VECTOR, ANY, false},
    {"vd", RISCV_VECTOR, ANY & ~1U, false},
    {"vm", RISCV_VECTOR, 1, false},
};

static bool suits_lui(int64_t constant)
{
    return low_part(constant) == 0;
}

/* A letter whose least is above its most takes only symbols. */
static const struct {
    const char *letters;
    Choice choice;
} constant_letters[] = {
    {"I", {.least = -2048, .most = 2047}},
    {"J", {.least = 0, .most = 0}},
    {"G", {.least = 0, .most = 0}},
    {"K", {.least = 0, .most = 31}},
    {"L", {.least = INT32_MIN, .most = INT32_MAX, .accepts = suits_lui}},
    {"vi", {.least = -16, .most = 15}},
    {"vj", {.least = -15, .most = 16}},
    {"vk", {.least = 0, .most = 31}},
    {"S", {.least = 1, .takes_symbols = true}},
    {"U", {.least = 1, .takes_symbols = true}},
    {"T", {.least = INT64_MIN, .most = INT64_MAX, .takes_symbols = true}},
};

/* The size of a vector type is not known until the program runs, and the type covers its group. */
static Choice registers(const Target *target, unsigned file, uint64_t numbers, CType type)
{
    uint8_t whole = target->used_lanes[file];
    bool is_part = type.size && type.size < whole && file != RISCV_VECTOR;
    return (Choice){CHOICE_REGISTER, (uint8_t)file, numbers,
                    .width = is_part ? (uint8_t)type.size : whole,
                    .count = file == RISCV_GENERAL && type.size > whole ? 2 : 1};
}

Choice riscv_general_register(const Target *target, CType type)
{
    return registers(target, RISCV_GENERAL, target->allocatable.numbers[RISCV_GENERAL], type);
}

/* The second shape has an offset. */
Choice riscv_any_memory(const Target *target)
{
    Choice choice = riscv_general_register(target, (CType){0});
    choice.kind = CHOICE_MEMORY;
    choice.shapes = 2;
    choice.may_use_frame = true;
    return choice;
}

static bool take_choice(const Target *target, Text *letters, CType type, Choice *choice)
{
    for (size_t i = 0; i < COUNT_OF(register_letters); i++) {
        RiscvFile file = register_letters[i].file;
        if (!text_strip_prefix(letters, register_letters[i].letters))
            continue;
        uint64_t numbers = register_letters[i].numbers & target->allocatable.numbers[file];
        *choice = registers(target, file, numbers, type);
        choice->is_even_pair = register_letters[i].is_even_pair && choice->count == 2;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(constant_letters); i++) {
        if (text_strip_prefix(letters, constant_letters[i].letters)) {
            *choice = constant_letters[i].choice;
            choice->kind = CHOICE_CONSTANT;
            return true;
        }
    }
    *choice = riscv_any_memory(target);
    choice->shapes = 1;
    choice->may_use_frame = false;
    return text_strip_prefix(letters, "A");
}

bool riscv_constraint(Arena *arena, const Target *target, Text *letters, CType type,
                      Choices *choices)
{
    Choice choice;
    if (!take_choice(target, letters, type, &choice))
        return false;
    PUSH(arena, choices, choice);
    return true;
}

/* The last names are of state that compilers track and that is no cell of the analysis. */
bool riscv_named_register(const Target *target, Text name, CType type, Choice *choice)
{
    static const char *const status_names[] = {"frm", "fflags", "vxrm", "vxsat"};
    Register reg;
    if (!text_strip_prefix(&name, "%"))
        text_strip_prefix(&name, "#");
    if (riscv_isa.find_register(name, &reg)) {
        *choice = registers(target, reg.file, BIT(reg.number), type);
        choice->numbers = bit_run(reg.number, choice->count);
        return reg.number + choice->count <= RISCV_REGISTER_COUNT;
    }
    *choice = registers(target, RISCV_CONFIGURATION, 0, type);
    for (size_t i = 0; i < COUNT_OF(status_names); i++)
        if (!type.size && text_is(name, status_names[i]))
            return true;
    return false;
}

const char *riscv_clobber_name(const Target *target, Register reg)
{
    (void)target;
    return riscv_isa.register_name(reg);
}

static const char *print_constant(const Placement *placement, char modifier, Buffer *text)
{
    uint64_t constant = (uint64_t)placement->constant;
    const char *relocation = modifier == 'h' ? "%hi(" : modifier == 'R' ? "%lo(" : "";
    if (modifier == 'N' || (modifier == 'n' && placement->symbol))
        return modifier == 'N' ? "the modifier needs a register" : "the modifier needs a number";
    buffer_add(text, text_of(relocation));
    if (placement->symbol)
        buffer_add(text, text_of(placement->symbol));
    else if (modifier == 'z' && !constant)
        buffer_add(text, text_of("zero"));
    else
        buffer_format(text, "%" PRId64, (int64_t)(modifier == 'n' ? 0 - constant : constant));
    buffer_add(text, text_of(*relocation ? ")" : ""));
    return NULL;
}

const char *riscv_print_gnu_operand(const Target *target, const Placement *placement, char modifier,
                                    Buffer *text)
{
    enum {
        EXAMPLE_OFFSET = 8
    };
    const Choice *choice = &placement->choice;
    if (modifier && !strchr("acnlzihRN", modifier))
        return "RISC-V has no such modifier";
    if (modifier == 'i') {
        buffer_add(text, text_of(choice->kind == CHOICE_REGISTER ? "" : "i"));
        return NULL;
    }
    if (choice->kind == CHOICE_CONSTANT)
        return print_constant(placement, modifier, text);
    if (modifier && strchr("cnlhR", modifier))
        return "the modifier needs a constant";
    bool is_memory = choice->kind == CHOICE_MEMORY;
    if ((modifier == 'a' || modifier == 'N') && is_memory)
        return "the modifier needs a register";

    const char *name =
        riscv_clobber_name(target, (Register){choice->file, .number = placement->numbers[0]});
    if (modifier == 'N')
        buffer_format(text, "%u", placement->numbers[0]);
    else if (is_memory || modifier == 'a')
        buffer_format(text, "%d(%s)", placement->shape ? EXAMPLE_OFFSET : 0, name);
    else
        buffer_add(text, text_of(name));
    return NULL;
}

/* `%~` makes a mnemonic work on 32 bits. */
bool riscv_print_gnu_mark(const Target *target, char mark, Buffer *text)
{
    if (mark == '~' && !is_rv32(&target->mode))
        buffer_add_char(text, 'w');
    return mark == '~';
}
