/* Codecs for numbers that must be known. */
#include "isa/riscv/codecs.h"

enum {
    SHORT_HIGH_BITS = 6
};

const char *riscv_describe_range(NumberRange range)
{
    static const struct {
        NumberRange range;
        const char *objection;
    } ranges[] = {
        {{false, 2, 0}, "must be from 0 to 3"},
        {{false, 3, 0}, "must be from 0 to 7"},
        {{false, 4, 0}, "must be from 0 to 15"},
        {{false, 5, 0}, "must be from 0 to 31"},
        {{false, 6, 0}, "must be from 0 to 63"},
        {{false, 7, 0}, "must be from 0 to 127"},
        {{false, 8, 0}, "must be from 0 to 255"},
        {{false, 10, 0}, "must be from 0 to 1023"},
        {{false, 11, 0}, "must be from 0 to 2047"},
        {{false, 12, 0}, "must be from 0 to 4095"},
        {{false, 20, 0}, "must be from 0 to 0xfffff"},
        {{false, 5, 2}, "must have an offset from 0 to 124, in steps of 4"},
        {{false, 5, 3}, "must have an offset from 0 to 248, in steps of 8"},
        {{false, 6, 2}, "must have an offset from 0 to 252, in steps of 4"},
        {{false, 6, 3}, "must have an offset from 0 to 504, in steps of 8"},
        {{false, 8, 2}, "must be from 4 to 1020, in steps of 4"},
        {{true, 5, 0}, "must be from -16 to 15"},
        {{true, 6, 0}, "must be from -32 to 31"},
        {{true, 6, 4}, "must be from -512 to 496, in steps of 16"},
        {{true, 7, 5}, "must have an offset from -2048 to 2016, in steps of 32"},
    };
    size_t i = 0;
    while (i < COUNT_OF(ranges) && memcmp(&ranges[i].range, &range, sizeof range) != 0)
        i++;
    return i < COUNT_OF(ranges) ? ranges[i].objection : OUT_OF_RANGE;
}

static NumberRange range_of(const Slot *slot)
{
    bool is_signed = slot->codec == RISCV_CODEC_SIGNED || slot->codec == RISCV_CODEC_SIGNED_NONZERO;
    return (NumberRange){is_signed, (uint8_t)slot_width(slot), (uint8_t)slot->argument};
}

const char *riscv_encode_number(Coding *coding, const Slot *slot, const Operand *operand)
{
    put_number(coding, slot, (uint64_t)operand->value.constant >> slot->argument);
    return check_range(operand, range_of(slot));
}

const char *riscv_decode_number(Coding *coding, const Slot *slot, Operand *operand)
{
    give_number(operand, value_in(get_number(coding, slot), range_of(slot)));
    uint64_t keywords = slot->classes & ~BIT(RISCV_CLASS_NUMBER);
    if (keywords) {
        operand->kind = OPERAND_KEYWORD;
        operand->detail = (uint16_t)first_bit(keywords);
    }
    return NULL;
}

const char *riscv_encode_nonzero(Coding *coding, const Slot *slot, const Operand *operand)
{
    const char *objection = riscv_encode_number(coding, slot, operand);
    return objection || operand->value.constant ? objection : "may not be 0";
}

const char *riscv_decode_nonzero(Coding *coding, const Slot *slot, Operand *operand)
{
    return get_number(coding, slot) ? riscv_decode_number(coding, slot, operand) : RESERVED;
}

const char *riscv_encode_less_one(Coding *coding, const Slot *slot, const Operand *operand)
{
    uint64_t less = (uint64_t)operand->value.constant - 1;
    put_number(coding, slot, less);
    bool fits = is_plain_number(operand) && fits_signed((int64_t)less, REGISTER_BITS);
    return fits ? NULL : "must be from -15 to 16";
}

const char *riscv_decode_less_one(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_number(operand, sign_extend(get_number(coding, slot), REGISTER_BITS) + 1);
}

const char *riscv_encode_zero(Coding *coding, const Slot *slot, const Operand *operand)
{
    (void)coding, (void)slot;
    return is_plain_number(operand) && !operand->value.constant ? NULL : "must be 0";
}

const char *riscv_decode_zero(Coding *coding, const Slot *slot, Operand *operand)
{
    (void)coding, (void)slot;
    return give_number(operand, 0);
}

static const char *check_shift(const Coding *coding, const Slot *slot, const Operand *operand)
{
    uint8_t bits = is_rv32(coding->mode) ? REGISTER_BITS : REGISTER_BITS + 1;
    const char *objection = check_range(operand, (NumberRange){false, bits, 0});
    return objection || operand->value.constant >= slot->argument ? objection : "may not be 0";
}

const char *riscv_encode_shift(Coding *coding, const Slot *slot, const Operand *operand)
{
    put_number(coding, slot, (uint64_t)operand->value.constant);
    return check_shift(coding, slot, operand);
}

const char *riscv_decode_shift(Coding *coding, const Slot *slot, Operand *operand)
{
    give_number(operand, get_number(coding, slot));
    return check_shift(coding, slot, operand);
}

/* c.lui has six bits with a sign, which are written as the twenty that they become. */
const char *riscv_encode_short_high(Coding *coding, const Slot *slot, const Operand *operand)
{
    int64_t value = operand->value.constant;
    put_number(coding, slot, (uint64_t)value);
    bool fits = is_plain_number(operand) && value && fits_unsigned(value, HIGH_BITS) &&
                fits_signed(sign_extend((uint64_t)value, HIGH_BITS), SHORT_HIGH_BITS);
    return fits ? NULL : "must be from 1 to 31, or from 0xfffe0 to 0xfffff";
}

const char *riscv_decode_short_high(Coding *coding, const Slot *slot, Operand *operand)
{
    uint64_t value = (uint64_t)sign_extend(get_number(coding, slot), SHORT_HIGH_BITS);
    return value ? give_number(operand, (int64_t)(value & low_bits(HIGH_BITS))) : RESERVED;
}

const char *riscv_encode_constant(Coding *coding, const Slot *slot, const Operand *operand)
{
    (void)slot;
    if (!is_plain_number(operand))
        return NOT_CONSTANT;
    bool fits = !is_rv32(coding->mode) || riscv_raw(coding->form) ||
                fits_signed(register_value(coding->mode, operand->value.constant), 32);
    return fits ? NULL : "must fit in 32 bits";
}
