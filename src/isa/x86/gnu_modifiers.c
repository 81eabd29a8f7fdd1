/* Prints an operand of an x86 template as GCC does, under each of its modifiers. */
#include "isa/x86/convention.h"

static bool is_att(const Target *target)
{
    return target->mode.syntax == X86_ATT;
}

/* The size that a modifier asks for, or zero. */
static uint8_t size_of_modifier(char modifier)
{
    static const char letters[] = "bhwkqxtg";
    static const uint8_t sizes[] = {1, 1, 2, 4, 8, X86_XMM_SIZE, X86_YMM_SIZE, X86_ZMM_SIZE};
    const char *found = modifier ? strchr(letters, modifier) : NULL;
    return found ? sizes[found - letters] : 0;
}

static Register view_of(const Target *target, const Placement *placement, char modifier)
{
    Register reg = {.file = placement->choice.file, .number = placement->numbers[0]};
    uint8_t whole = target->used_lanes[reg.file];
    uint8_t size = size_of_modifier(modifier);
    size = size ? size : placement->choice.width;
    if (reg.file == X86_GENERAL) {
        reg.size = size > whole || modifier == 'V' ? whole : size;
        reg.offset = modifier == 'h';
    } else {
        reg.size = reg.file != X86_VECTOR ? whole : size > X86_XMM_SIZE ? size : X86_XMM_SIZE;
    }
    return reg;
}

static const char *print_register(const Target *target, Register reg, char modifier, Buffer *text)
{
    const char *prefix = is_att(target) && modifier != 'V' ? "%" : "";
    const char *name = x86_isa.register_name(reg);
    if (reg.file == X86_X87)
        name = modifier == 'y' && reg.number == 0 ? "st(0)" : x86_clobber_name(target, reg);
    if (!name)
        return "its register has no such part";
    buffer_add(text, text_of(prefix));
    buffer_add(text, text_of(name));
    if (modifier == 'd' && target->used_lanes[X86_VECTOR] > X86_XMM_SIZE)
        buffer_format(text, ", %s%s", prefix, name);
    return NULL;
}

static void print_address(const Target *target, uint8_t base, int displacement, Buffer *text)
{
    Register reg = {.file = X86_GENERAL, .number = base, .size = target->mode.address_size};
    if (is_att(target))
        buffer_format(text, "%d(%%%s)", displacement, x86_isa.register_name(reg));
    else
        buffer_format(text, "[%s+%d]", x86_isa.register_name(reg), displacement);
}

static const char *size_keyword(const Placement *placement, char modifier)
{
    static const char *const keywords[] = {"BYTE",    "WORD",    "DWORD",  "QWORD",
                                           "XMMWORD", "YMMWORD", "ZMMWORD"};
    CType type = placement->type;
    uint64_t size = size_of_modifier(modifier);
    if (!size && type.class == TYPE_FLOAT && type.size > sizeof(double))
        return "TBYTE";
    size = size ? size : type.size;
    bool has_keyword = count_bits(size) == 1 && first_bit(size) < COUNT_OF(keywords);
    return has_keyword && modifier != 'X' && modifier != 'P' ? keywords[first_bit(size)] : NULL;
}

static void print_memory(const Target *target, const Placement *placement, char modifier,
                         Buffer *text)
{
    const char *keyword = size_keyword(placement, modifier);
    if (!is_att(target) && keyword)
        buffer_format(text, "%s PTR ", keyword);
    print_address(target, placement->numbers[0],
                  placement->displacement + (modifier == 'H' ? 8 : 0), text);
}

static const char *print_constant(const Target *target, const Placement *placement, char modifier,
                                  Buffer *text)
{
    bool is_bare = modifier && strchr("acnpPlE", modifier);
    int64_t constant = placement->constant;
    if (modifier == 'n')
        constant = (int64_t)(0 - (uint64_t)constant);
    if (!is_bare)
        buffer_add(text, text_of(is_att(target) ? "$" : placement->symbol ? "OFFSET " : ""));
    if (!placement->symbol) {
        buffer_format(text, "%lld", (long long)constant);
        return NULL;
    }
    buffer_add(text, text_of(placement->symbol));
    if (modifier == 'a' && x86_is_long_mode(target))
        buffer_add(text, text_of(is_att(target) ? "(%rip)" : "[rip]"));
    return NULL;
}

/* `z` is the suffix for an integer instruction, and `Z` for an x87 one. */
static const char *print_suffix(const Target *target, const Placement *placement, char modifier,
                                Buffer *text)
{
    static const char *const integer[] = {"b", "w", "l", "q", NULL};
    static const char *const x87_integer[] = {NULL, "s", "l", "q", NULL};
    static const char *const x87_float[] = {NULL, NULL, "s", "l", "t"};
    CType type = placement->type;
    bool is_float = type.class == TYPE_FLOAT;
    unsigned rank = bit_length(type.size - 1);
    const char *const *suffixes = is_float ? x87_float : modifier == 'z' ? integer : x87_integer;
    if (!is_att(target) || (is_float && placement->choice.kind == CHOICE_REGISTER))
        return NULL;
    if (rank >= COUNT_OF(integer) || !suffixes[rank])
        return "no suffix has its size";
    buffer_add(text, text_of(suffixes[rank]));
    return NULL;
}

/* These print a piece of an instruction in place of the operand. */
static bool print_piece(const Target *target, const Placement *placement, char modifier,
                        Buffer *text)
{
    static const char *const roundings[] = {"{rn-sae}", "{rd-sae}", "{ru-sae}", "{rz-sae}"};
    if (modifier && strchr("BWLQST", modifier)) {
        if (is_att(target))
            buffer_add_char(text, (char)(modifier == 'Q' ? 'l' : lower_case(modifier)));
    } else if (modifier == 'R' || modifier == 'r') {
        const char *rounding = modifier == 'r' ? "{sae}" : roundings[placement->constant & 3];
        buffer_format(text, is_att(target) ? "%s, " : ", %s", rounding);
    } else if (modifier == 'N') {
        if (placement->choice.kind == CHOICE_CONSTANT && !placement->constant)
            buffer_add(text, text_of("{z}"));
    } else {
        return false;
    }
    return true;
}

const char *x86_print_gnu_operand(const Target *target, const Placement *placement, char modifier,
                                  Buffer *text)
{
    ChoiceKind kind = placement->choice.kind;
    if (modifier == 'z' || modifier == 'Z')
        return print_suffix(target, placement, modifier, text);
    if (print_piece(target, placement, modifier, text))
        return NULL;
    if (modifier && !strchr("aAbcdEghHklnpPqtVwxXy", modifier))
        return "x86 has no such modifier";
    if (kind == CHOICE_FLAGS)
        return "a flag output has no text";
    if (modifier == 'H' && kind != CHOICE_MEMORY)
        return "the modifier needs memory";
    if (modifier && strchr("cnl", modifier) && kind != CHOICE_CONSTANT)
        return "the modifier needs a constant";
    if (modifier == 'A' && is_att(target))
        buffer_add_char(text, '*');

    if (kind == CHOICE_CONSTANT)
        return print_constant(target, placement, modifier, text);
    bool as_address = modifier == 'a' || modifier == 'E';
    if (as_address && (kind == CHOICE_MEMORY || placement->choice.file != X86_GENERAL))
        return "the modifier needs an address";
    if (as_address)
        print_address(target, placement->numbers[0], 0, text);
    else if (kind == CHOICE_MEMORY)
        print_memory(target, placement, modifier, text);
    else
        return print_register(target, view_of(target, placement, modifier), modifier, text);
    return NULL;
}

bool x86_print_gnu_mark(const Target *target, char mark, Buffer *text)
{
    if (mark == '*' && is_att(target))
        buffer_add_char(text, '*');
    if (mark == '~')
        buffer_add_char(text, target->options & X86_OPTION_AVX2 ? 'i' : 'f');
    if (mark == 'v' && target->used_lanes[X86_VECTOR] > X86_XMM_SIZE)
        buffer_add_char(text, 'v');
    /* The others are prefixes that no usual configuration prints. */
    return mark && strchr("*~v^!;+", mark);
}
