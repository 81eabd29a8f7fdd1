/* Prints the operands of a GNU asm template as GCC does for Arm, with its modifiers. */
#include "isa/arm/convention.h"

#include <inttypes.h>

#define MISPLACED "does not apply to this kind of operand"

static const char *core_name(unsigned number)
{
    return table_register_name(&arm_table, core_register(number % ARM_REGISTER_COUNT));
}

static const char *print_core(const Placement *placement, char modifier, Buffer *text)
{
    unsigned low = placement->numbers[0];
    bool is_pair = placement->choice.count > 1;
    if (!modifier || modifier == 'Q')
        buffer_add(text, text_of(core_name(low)));
    else if (modifier == 'R' || modifier == 'H')
        buffer_format(text, "%s", core_name(is_pair ? placement->numbers[1] : low + 1));
    else if (modifier == 'a')
        buffer_format(text, "[%s]", core_name(low));
    else if (modifier == 'M')
        buffer_format(text, "{%s-%s}", core_name(low), core_name(placement->numbers[is_pair]));
    else
        return MISPLACED;
    return NULL;
}

/* With no modifier GCC names the first s register of the value, where there is one. */
static const char *print_vector(const Placement *placement, char modifier, Buffer *text)
{
    unsigned start = placement->numbers[0] * ARM_Q_SIZE + placement->choice.offset;
    unsigned d = start / ARM_D_SIZE;
    uint64_t size = placement->type.size;
    if (!modifier || modifier == 'p') {
        bool has_single = d < ARM_REGISTER_COUNT;
        buffer_format(text, has_single ? "s%u" : "d%u", has_single ? start / ARM_WORD : d);
    } else if (modifier == 'P' && start % ARM_D_SIZE == 0) {
        buffer_format(text, "d%u", d);
    } else if (modifier == 'y') {
        buffer_format(text, "d%u[%u]", d, start / ARM_WORD % 2);
    } else if (modifier == 'q' && size >= ARM_Q_SIZE) {
        buffer_format(text, "q%u", placement->numbers[0]);
    } else if ((modifier == 'e' || modifier == 'f') && size >= ARM_Q_SIZE) {
        buffer_format(text, "d%u", d + (modifier == 'f' ? (unsigned)size / ARM_Q_SIZE : 0));
    } else if (modifier == 'h' && size >= ARM_D_SIZE) {
        buffer_format(text, "{d%u-d%u}", d, d + (unsigned)size / ARM_D_SIZE - 1);
    } else {
        return "does not apply to a value of this size in a floating-point register";
    }
    return NULL;
}

/* Only an integer that one register holds can have an index in its address. */
static const char *print_memory(const Placement *placement, char modifier, Buffer *text)
{
    const char *base = core_name(placement->numbers[0]);
    CType type = placement->type;
    bool takes_index = type.class <= TYPE_POINTER && type.size <= ARM_WORD;
    if (modifier == 'm')
        buffer_format(text, "%s", base);
    else if (modifier && modifier != 'A' && modifier != 'C' && modifier != 'E')
        return MISPLACED;
    else if (!placement->shape || modifier)
        buffer_format(text, "[%s]", base);
    else if (placement->shape > 1 && takes_index)
        buffer_format(text, "[%s, %s]", base, base);
    else
        buffer_format(text, "[%s, #%d]", base, ARM_D_SIZE);
    return NULL;
}

static const char *print_constant(const Placement *placement, char modifier, Buffer *text)
{
    int64_t value = placement->constant;
    if (modifier && !strchr(placement->symbol ? "ca" : "caBLQRn", modifier))
        return MISPLACED;
    if (!modifier || modifier == 'Q' || modifier == 'R')
        buffer_add_char(text, '#');
    if (placement->symbol) {
        buffer_format(text, "%s", placement->symbol);
        if (value)
            buffer_format(text, "%+" PRId64, value);
        return NULL;
    }
    value = modifier == 'B'   ? (int32_t)~value
            : modifier == 'L' ? value & UINT16_MAX
            : modifier == 'Q' ? (int32_t)value
            : modifier == 'R' ? value >> WORD_BITS
            : modifier == 'n' ? (int64_t)(0 - (uint64_t)value)
                              : value;
    buffer_format(text, "%" PRId64, value);
    return NULL;
}

const char *arm_print_gnu_operand(const Target *target, const Placement *placement, char modifier,
                                  Buffer *text)
{
    (void)target;
    switch (placement->choice.kind) {
    case CHOICE_REGISTER:
        return placement->choice.file == ARM_CORE ? print_core(placement, modifier, text)
                                                  : print_vector(placement, modifier, text);
    case CHOICE_MEMORY:
        return print_memory(placement, modifier, text);
    case CHOICE_CONSTANT:
        return print_constant(placement, modifier, text);
    default:
        return "cannot print a flag output";
    }
}

/* `%?` is the condition under which the compiler runs an instruction, and it gives asm none. */
bool arm_print_gnu_mark(const Target *target, char mark, Buffer *text)
{
    (void)target;
    if (mark == '@')
        buffer_add_char(text, mark);
    return mark && strchr("@?|_", mark);
}
