/* Prints an operand of an AArch64 template as GCC does, under each of its modifiers. */
#include "isa/aarch64/convention.h"

#include <inttypes.h>

enum {
    SHAPE_BASE,
    SHAPE_OFFSET,
    SHAPE_INDEX,
};

static void put_general(unsigned number, unsigned size, Buffer *text)
{
    Register reg = {AARCH64_GENERAL, (uint8_t)(number % AARCH64_REGISTER_COUNT),
                    .size = (uint8_t)size};
    buffer_add(text, text_of(aarch64_isa.register_name(reg)));
}

/* Only values of up to eight bytes are surely given an index. The offset suits every size. */
static void print_memory(const Placement *placement, Buffer *text)
{
    uint64_t size = placement->type.size;
    buffer_add_char(text, '[');
    put_general(placement->numbers[0], AARCH64_GENERAL_SIZE, text);
    if (placement->shape == SHAPE_INDEX && count_bits(size) == 1 && size <= AARCH64_GENERAL_SIZE)
        buffer_format(text, ", x%u", AARCH64_LR);
    else if (placement->shape != SHAPE_BASE)
        buffer_format(text, ", %u", AARCH64_VECTOR_SIZE);
    buffer_add_char(text, ']');
}

/* With no modifier, a register is named whole whatever the size of its value. */
static const char *print_register(const Placement *placement, char modifier, Buffer *text)
{
    unsigned number = placement->numbers[0];
    if (placement->choice.file == AARCH64_GENERAL) {
        if (modifier == 'a')
            print_memory(placement, text);
        else if (modifier == 'H')
            put_general(placement->choice.count > 1 ? placement->numbers[1] : number + 1,
                        AARCH64_GENERAL_SIZE, text);
        else if (!modifier || modifier == 'x' || modifier == 'w')
            put_general(number, modifier == 'w' ? 4 : AARCH64_GENERAL_SIZE, text);
        else
            return "the modifier does not apply to a general register";
        return NULL;
    }
    if (!modifier || modifier == 'w' || modifier == 'x')
        buffer_format(text, "v%u", number);
    else if (strchr("bhsdqZ", modifier))
        buffer_format(text, "%c%u", lower_case(modifier), number);
    else if (strchr("STUV", modifier))
        buffer_format(text, "v%u", number + (unsigned)(modifier - 'S'));
    else if (modifier == 'R')
        buffer_format(text, "q%u", number + 1);
    else
        return "the modifier does not apply to a vector register";
    return NULL;
}

static const char *print_constant(const Placement *placement, char modifier, Buffer *text)
{
    int64_t constant = placement->constant;
    if (modifier && !strchr("wxcnalALX", modifier))
        return "the modifier needs a register";
    if (placement->symbol) {
        buffer_format(text, "%s%s", modifier == 'L' ? ":lo12:" : "", placement->symbol);
        if (constant)
            buffer_format(text, "%+" PRId64, constant);
    } else if (!constant && (modifier == 'w' || modifier == 'x')) {
        buffer_format(text, "%czr", modifier);
    } else if (modifier == 'X') {
        buffer_format(text, "0x%x", (unsigned)(constant & UINT16_MAX));
    } else {
        buffer_format(text, "%" PRId64,
                      modifier == 'n' ? (int64_t)(0 - (uint64_t)constant) : constant);
    }
    return NULL;
}

const char *aarch64_print_gnu_operand(const Target *target, const Placement *placement,
                                      char modifier, Buffer *text)
{
    (void)target;
    if (modifier && !strchr("aAbcdhHlLnqRsSTUVwxXZ", modifier))
        return "AArch64 has no such modifier";
    switch (placement->choice.kind) {
    case CHOICE_REGISTER:
        return print_register(placement, modifier, text);
    case CHOICE_CONSTANT:
        return print_constant(placement, modifier, text);
    case CHOICE_MEMORY:
        print_memory(placement, text);
        return !modifier || modifier == 'w' || modifier == 'x'
                   ? NULL
                   : "the modifier does not apply to memory";
    default:
        return "a flag output has no text";
    }
}

bool aarch64_print_gnu_mark(const Target *target, char mark, Buffer *text)
{
    (void)target;
    (void)mark;
    (void)text;
    return false;
}
