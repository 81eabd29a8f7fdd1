/* Codecs for constants. */
#include "isa/aarch64/codecs.h"
#include "isa/neon.h"

enum {
    LOGICAL_FIELD_BITS = 6, /* of immr and of imms */
    QUARTER_TURN = 90,
    FIXED_POINT_BITS = 64,
};

static const char not_known[] = "must be a number that is known here";
static const char not_a_bit[] = OUT_OF_RANGE;

static bool is_within(const Operand *operand, uint64_t least, uint64_t most)
{
    return !is_symbolic(operand) && (uint64_t)operand->value.constant - least <= most - least;
}

/* Puts `number` in the slot if the operand is from `least` to `most`. */
static const char *put_within(Coding *coding, const Slot *slot, const Operand *operand,
                              uint64_t least, uint64_t most, uint64_t number, const char *objection)
{
    put_number(coding, slot, number);
    return is_within(operand, least, most) ? NULL : is_symbolic(operand) ? not_known : objection;
}

static uint64_t number_of(const Operand *operand)
{
    return (uint64_t)operand->value.constant;
}

ENCODER(unsigned)
{
    static const char *const ranges[] = {
        [1] = "must be 0 or 1",          [3] = "must be from 0 to 7",
        [4] = "must be from 0 to 15",    [5] = "must be from 0 to 31",
        [6] = "must be from 0 to 63",    [7] = "must be from 0 to 127",
        [16] = "must be from 0 to 65535"};
    unsigned bits = count_bits(slot->fields[0]);
    uint64_t unit = (uint64_t)slot->argument;
    const char *objection = unit == 1              ? ranges[bits]
                            : unit == QUARTER_TURN ? "must be 0, 90, 180 or 270"
                                                   : "must be a multiple of 16 from 0 to 1008";
    if (number_of(operand) % unit)
        return objection;
    return put_within(coding, slot, operand, 0, low_bits(bits) * unit, number_of(operand) / unit,
                      objection);
}

DECODER(unsigned)
{
    return give_number(slot, (int64_t)get_number(coding, slot) * slot->argument, operand);
}

ENCODER(fixed)
{
    if (is_within(operand, (uint64_t)slot->argument, (uint64_t)slot->argument))
        return NULL;
    return slot->argument ? "must be the width of an element" : "must be zero";
}

DECODER(fixed)
{
    return give_number(slot, slot->argument, operand);
}

ENCODER(odd_turn)
{
    uint64_t turn = number_of(operand) == QUARTER_TURN ? QUARTER_TURN : 3 * QUARTER_TURN;
    return put_within(coding, slot, operand, turn, turn, turn > QUARTER_TURN, "must be 90 or 270");
}

DECODER(odd_turn)
{
    return give_number(slot, get_number(coding, slot) ? 3 * QUARTER_TURN : QUARTER_TURN, operand);
}

ENCODER(addend)
{
    if (is_symbolic(operand))
        return aarch64_defer(coding, FIELD_ADDEND, operand);
    uint64_t value = number_of(operand);
    if (operand->value.constant < 0) {
        value = 0 - value;
        coding->word ^= BIT(SUBTRACT_BIT);
    }
    if (slot->fields[1] && value && !(value & low_bits(ADDEND_BITS))) {
        value >>= ADDEND_BITS;
        coding->word |= slot->fields[1];
    }
    put_field(coding, slot, 0, value);
    return value >> ADDEND_BITS ? "must be from 0 to 4095, or that times 4096" : NULL;
}

DECODER(addend)
{
    int64_t value = get_field(coding, slot, 0);
    if (!get_field(coding, slot, 1))
        return give_number(slot, value, operand);
    return value ? give_number(slot, value << ADDEND_BITS, operand) : RESERVED;
}

static uint64_t rotate_right(uint64_t value, unsigned count)
{
    return value >> count % 64 | value << (64 - count) % 64;
}

/* A logical immediate repeats an element that is one rotated run of ones. */
bool aarch64_pack_logical(uint64_t value, unsigned bits, uint32_t *fields)
{
    if (!narrow_constant((int64_t)value, bits, &value))
        return false;
    value |= bits == 32 ? value << 32 : 0;
    if (!value || value == UINT64_MAX)
        return false;
    unsigned start = first_bit(value & ~rotate_right(value, 63));
    uint64_t aligned = rotate_right(value, start);
    unsigned ones = first_bit(~aligned);
    unsigned size = aligned >> ones ? ones + first_bit(aligned >> ones) : 64;
    uint32_t marked_ones = (uint32_t)(((0 - 2 * size) | (ones - 1)) & low_bits(LOGICAL_FIELD_BITS));
    uint32_t rotation = (0 - start) & (size - 1);
    *fields = ((uint32_t)(size == 64) << LOGICAL_FIELD_BITS | rotation) << LOGICAL_FIELD_BITS |
              marked_ones;
    return !(size & (size - 1)) && rotate_right(value, size) == value;
}

static uint64_t expand_logical(uint32_t fields)
{
    unsigned marked_ones = fields & low_bits(LOGICAL_FIELD_BITS);
    unsigned size =
        fields >> 2 * LOGICAL_FIELD_BITS
            ? 64
            : (unsigned)BIT(bit_length(~marked_ones & low_bits(LOGICAL_FIELD_BITS))) / 2;
    if (!size)
        return 0;
    uint64_t repeated = UINT64_MAX / low_bits(size) * low_bits(marked_ones % size + 1);
    return rotate_right(repeated, fields >> LOGICAL_FIELD_BITS & low_bits(LOGICAL_FIELD_BITS));
}

ENCODER(logical)
{
    if (is_symbolic(operand))
        return slot->argument ? not_known : aarch64_defer(coding, FIELD_LOGICAL, operand);
    uint32_t fields;
    if (!aarch64_pack_logical(slot->argument ? ~number_of(operand) : number_of(operand),
                              data_bits(coding), &fields))
        return coding->instruction->mnemonic == AARCH64_MNEMONIC_MOV
                   ? "is a constant that no single instruction can make"
                   : "must be a run of ones, rotated and repeated";
    put_field(coding, slot, 0, fields);
    return NULL;
}

DECODER(logical)
{
    uint64_t mask = low_bits(data_bits(coding));
    uint64_t value = expand_logical(get_number(coding, slot)) & mask;
    uint32_t fields;
    if (!aarch64_pack_logical(value, data_bits(coding), &fields) ||
        fields != get_number(coding, slot))
        return RESERVED;
    return give_number(slot, (int64_t)(slot->argument ? value ^ mask : value), operand);
}

ENCODER(halfword)
{
    if (is_symbolic(operand))
        return variant_of(operand) && coding->form->operand_count > 2
                   ? "has its shift in its relocation operator"
                   : aarch64_defer(coding, FIELD_HALFWORD, operand);
    return put_within(coding, slot, operand, 0, UINT16_MAX, number_of(operand),
                      "must be from 0 to 65535");
}

DECODER(halfword)
{
    return give_number(slot, get_number(coding, slot), operand);
}

bool aarch64_find_halfword(uint64_t value, unsigned *halfword)
{
    *halfword = value ? first_bit(value) / HALFWORD_BITS : 0;
    return value >> *halfword * HALFWORD_BITS <= UINT16_MAX;
}

ENCODER(wide)
{
    if (is_symbolic(operand))
        return aarch64_defer(coding, variant_of(operand) ? FIELD_HALFWORD : FIELD_MOVE, operand);
    uint64_t value;
    unsigned halfword;
    if (!narrow_constant(operand->value.constant ^ -slot->argument, data_bits(coding), &value) ||
        !aarch64_find_halfword(value, &halfword))
        return "must fit in one halfword";
    put_field(coding, slot, 0, halfword);
    put_field(coding, slot, 1, value >> halfword * HALFWORD_BITS);
    return NULL;
}

DECODER(wide)
{
    unsigned shift = get_field(coding, slot, 0) * HALFWORD_BITS;
    uint64_t value = (uint64_t)get_field(coding, slot, 1) << shift;
    if (shift >= data_bits(coding) || (shift && !value))
        return RESERVED;
    return give_number(slot, sign_extend(slot->argument ? ~value : value, data_bits(coding)),
                       operand);
}

ENCODER(bit)
{
    return put_within(coding, slot, operand, 0, data_bits(coding) - 1, number_of(operand),
                      not_a_bit);
}

DECODER(bit)
{
    give_number(slot, get_number(coding, slot), operand);
    return number_of(operand) < data_bits(coding) ? NULL : RESERVED;
}

/* A field that goes to bit `position` is rotated right by this much; and the reverse. */
static uint64_t rotation_for(const Coding *coding, uint64_t position)
{
    return (0 - position) & (data_bits(coding) - 1);
}

static uint64_t left_shift_fields(const Coding *coding, uint64_t count)
{
    return rotation_for(coding, count) << LOGICAL_FIELD_BITS | (data_bits(coding) - 1 - count);
}

ENCODER(left_shift)
{
    return put_within(coding, slot, operand, 0, data_bits(coding) - 1,
                      left_shift_fields(coding, number_of(operand)), not_a_bit);
}

DECODER(left_shift)
{
    give_number(slot, (int64_t)rotation_for(coding, get_field(coding, slot, 0)), operand);
    return left_shift_fields(coding, number_of(operand)) == get_number(coding, slot) ? NULL
                                                                                     : RESERVED;
}

ENCODER(insertion)
{
    return put_within(coding, slot, operand, 0, data_bits(coding) - 1,
                      rotation_for(coding, number_of(operand)), not_a_bit);
}

DECODER(insertion)
{
    give_number(slot, (int64_t)rotation_for(coding, get_number(coding, slot)), operand);
    return get_number(coding, slot) < data_bits(coding) ? NULL : RESERVED;
}

ENCODER(width)
{
    uint64_t position = number_of(&operand[-1]);
    return put_within(coding, slot, operand, 1, data_bits(coding) - position,
                      (slot->argument ? position : 0) + number_of(operand) - 1,
                      "must be a width that keeps the field within the register");
}

DECODER(width)
{
    uint64_t position = number_of(&operand[-1]);
    give_number(slot, (int64_t)(get_number(coding, slot) + 1 - (slot->argument ? position : 0)),
                operand);
    return is_within(operand, 1, data_bits(coding) - position) ? NULL : RESERVED;
}

/* For 32 bits the field is a bit shorter, and the missing bit is one. */
ENCODER(fraction)
{
    return put_within(coding, slot, operand, 1, BIT(count_bits(slot->fields[0])),
                      FIXED_POINT_BITS - number_of(operand),
                      "must be from 1 to the width of the integer");
}

DECODER(fraction)
{
    return give_number(slot, (int64_t)(BIT(count_bits(slot->fields[0])) - get_number(coding, slot)),
                       operand);
}

/* The field's highest one gives the width of the narrower elements. */
static uint64_t shifted_bits(const Coding *coding)
{
    const Operand *operands = coding->instruction->operands;
    uint64_t first = shape_of(&operands[0])->element;
    uint64_t second = shape_of(&operands[1])->element;
    return 8 * (first < second ? first : second);
}

ENCODER(vector_shift)
{
    uint64_t bits = shifted_bits(coding);
    if (slot->argument)
        return put_within(coding, slot, operand, 1, bits, 2 * bits - number_of(operand),
                          "must be from 1 to the width of an element");
    return put_within(coding, slot, operand, 0, bits - 1, bits + number_of(operand), OUT_OF_RANGE);
}

DECODER(vector_shift)
{
    int64_t bits = (int64_t)shifted_bits(coding);
    int64_t number = get_number(coding, slot);
    if (number / bits != 1)
        return RESERVED;
    return give_number(slot, slot->argument ? 2 * bits - number : number - bits, operand);
}

ENCODER(byte)
{
    return put_within(coding, slot, operand, (uint64_t)INT8_MIN, UINT8_MAX, number_of(operand),
                      "must fit in a byte");
}

DECODER(byte)
{
    return give_number(slot, get_number(coding, slot), operand);
}

ENCODER(byte_mask)
{
    VectorConstant constant = {.op = 1, .cmode = CMODE_BYTES};
    if (is_symbolic(operand) || !pack_vector_constant(number_of(operand), &constant))
        return "must have only bytes that are 0 or 0xff";
    put_number(coding, slot, constant.byte);
    return NULL;
}

DECODER(byte_mask)
{
    VectorConstant constant = {1, CMODE_BYTES, (uint8_t)get_number(coding, slot)};
    return give_number(slot, (int64_t)expand_vector_constant(constant), operand);
}

/* The operand holds the bits of a double, whatever the precision. */
ENCODER(float)
{
    uint8_t byte;
    if (!pack_float_constant(number_of(operand), sizeof(double), &byte))
        return "must be 16 to 31 sixteenths, times a power of two from 1/8 to 16";
    put_number(coding, slot, byte);
    return NULL;
}

DECODER(float)
{
    uint64_t bits = expand_float_constant((uint8_t)get_number(coding, slot), sizeof(double));
    return give_number(slot, (int64_t)bits, operand);
}
