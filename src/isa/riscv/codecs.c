/* What the bits of each type of operand mean. The table names these codecs, and gives each operand
 * its fields, whose width is that of the number. */
#include "isa/riscv/forms.h"

enum {
    SHORT_REGISTER_BITS = 3,
    SHORT_HIGH_BITS = 6,
    DESTINATION_FIELD = 0x1f << 7, /* a store has part of its offset here */
};

static const char *const not_constant = "must be a constant";
static const char *const reserved = "is reserved";

/* Registers */

static inline const char *check_register(const Coding *coding, Register reg)
{
    bool is_absent = reg.number >= RISCV_EMBEDDED_COUNT && reg.file == RISCV_GENERAL &&
                     has_feature(&coding->mode->features, RISCV_FEATURE_E);
    return is_absent ? "must be from x0 to x15 on this target" : NULL;
}

static inline bool is_short_field(uint32_t field)
{
    return field >> first_bit(field) == low_bits(SHORT_REGISTER_BITS);
}

static const char *check_short_register(Register reg)
{
    if (reg.number >= RISCV_S0 && reg.number < RISCV_S0 + RISCV_SHORT_COUNT)
        return NULL;
    return reg.file == RISCV_FLOAT ? "must be from f8 to f15" : "must be from x8 to x15";
}

static const char *check_refused(const Slot *slot, unsigned number)
{
    if (!((uint32_t)slot->argument >> number & 1))
        return NULL;
    return number == RISCV_ZERO ? "may not be zero" : "may not be sp";
}

/* The number goes in each of the fields, of which there may be none. */
static inline const char *encode_vector(Coding *coding, const Slot *slot, const Operand *operand)
{
    for (size_t i = 0; i < MAX_SLOT_FIELDS && slot->fields[i]; i++)
        coding->word |=
            (uint32_t)operand->reg.number << first_bit(slot->fields[i]) & slot->fields[i];
    return NULL;
}

static const char *encode_register(Coding *coding, const Slot *slot, const Operand *operand)
{
    const char *objection = check_refused(slot, operand->reg.number);
    if (!objection && slot->fields[0] && is_short_field(slot->fields[0]))
        objection = check_short_register(operand->reg);
    encode_vector(coding, slot, operand);
    return objection ? objection : check_register(coding, operand->reg);
}

static const char *give_register(const Coding *coding, unsigned file, unsigned number,
                                 Operand *operand)
{
    operand->kind = OPERAND_REGISTER;
    operand->reg = whole_register(coding->mode, file, number);
    return check_register(coding, operand->reg);
}

/* An operand with no field is a temporary, for which any register will do. */
static const char *decode_vector(Coding *coding, const Slot *slot, Operand *operand)
{
    uint32_t field = slot->fields[0];
    unsigned number = field ? extract_bits(field, coding->word) : RISCV_T0;
    for (size_t i = 1; i < MAX_SLOT_FIELDS && slot->fields[i]; i++)
        if (extract_bits(slot->fields[i], coding->word) != number)
            return reserved;
    number += field && is_short_field(field) ? RISCV_S0 : 0;
    return give_register(coding, slot->file, number, operand);
}

static const char *decode_register(Coding *coding, const Slot *slot, Operand *operand)
{
    const char *objection = decode_vector(coding, slot, operand);
    return objection ? objection : check_refused(slot, operand->reg.number);
}

static const char *encode_same(Coding *coding, const Slot *slot, const Operand *operand)
{
    (void)slot;
    bool is_same = operand->reg.number == coding->instruction->operands[0].reg.number;
    return is_same ? NULL : "must be the same as operand 1";
}

static const char *decode_same(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_register(coding, slot->file, coding->instruction->operands[0].reg.number, operand);
}

static const char *encode_fixed(Coding *coding, const Slot *slot, const Operand *operand)
{
    (void)coding;
    if (operand->reg.number == slot->number)
        return NULL;
    return slot->file == RISCV_VECTOR ? "must be v0" : slot->number ? "must be sp" : "must be zero";
}

static const char *decode_fixed(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_register(coding, slot->file, slot->number, operand);
}

/* Numbers */

typedef struct Range {
    bool is_signed;
    uint8_t bits;
    uint8_t scale; /* how many low bits are zero, and are left out */
} Range;

static const char *describe_range(Range range)
{
    static const struct {
        Range range;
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

static inline const char *check_range(const Operand *operand, Range range)
{
    int64_t value = operand->value.constant;
    unsigned bits = range.bits + range.scale;
    if (operand->kind != OPERAND_KEYWORD && !is_plain_number(operand))
        return not_constant;
    bool fits = range.is_signed ? fits_signed(value, bits) : fits_unsigned(value, bits);
    return fits && !((uint64_t)value & low_bits(range.scale)) ? NULL : describe_range(range);
}

static int64_t value_in(uint32_t number, Range range)
{
    uint64_t value = (uint64_t)number << range.scale;
    return range.is_signed ? sign_extend(value, range.bits + range.scale) : (int64_t)value;
}

static Range range_of(const Slot *slot)
{
    bool is_signed = slot->codec == RISCV_CODEC_SIGNED || slot->codec == RISCV_CODEC_SIGNED_NONZERO;
    return (Range){is_signed, (uint8_t)slot_width(slot), (uint8_t)slot->argument};
}

static const char *give_number(Operand *operand, int64_t value)
{
    operand->kind = OPERAND_IMMEDIATE;
    operand->value.constant = value;
    return NULL;
}

static const char *encode_number(Coding *coding, const Slot *slot, const Operand *operand)
{
    put_number(coding, slot, (uint64_t)operand->value.constant >> slot->argument);
    return check_range(operand, range_of(slot));
}

static const char *decode_number(Coding *coding, const Slot *slot, Operand *operand)
{
    give_number(operand, value_in(get_number(coding, slot), range_of(slot)));
    uint64_t keywords = slot->classes & ~BIT(RISCV_CLASS_NUMBER);
    if (keywords) {
        operand->kind = OPERAND_KEYWORD;
        operand->detail = (uint16_t)first_bit(keywords);
    }
    return NULL;
}

static const char *encode_nonzero(Coding *coding, const Slot *slot, const Operand *operand)
{
    const char *objection = encode_number(coding, slot, operand);
    return objection || operand->value.constant ? objection : "may not be 0";
}

static const char *decode_nonzero(Coding *coding, const Slot *slot, Operand *operand)
{
    return get_number(coding, slot) ? decode_number(coding, slot, operand) : reserved;
}

static const char *encode_less_one(Coding *coding, const Slot *slot, const Operand *operand)
{
    uint64_t less = (uint64_t)operand->value.constant - 1;
    put_number(coding, slot, less);
    bool fits = is_plain_number(operand) && fits_signed((int64_t)less, REGISTER_BITS);
    return fits ? NULL : "must be from -15 to 16";
}

static const char *decode_less_one(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_number(operand, sign_extend(get_number(coding, slot), REGISTER_BITS) + 1);
}

static const char *encode_zero(Coding *coding, const Slot *slot, const Operand *operand)
{
    (void)coding, (void)slot;
    return is_plain_number(operand) && !operand->value.constant ? NULL : "must be 0";
}

static const char *decode_zero(Coding *coding, const Slot *slot, Operand *operand)
{
    (void)coding, (void)slot;
    return give_number(operand, 0);
}

static const char *check_shift(const Coding *coding, const Slot *slot, const Operand *operand)
{
    uint8_t bits = is_rv32(coding->mode) ? REGISTER_BITS : REGISTER_BITS + 1;
    const char *objection = check_range(operand, (Range){false, bits, 0});
    return objection || operand->value.constant >= slot->argument ? objection : "may not be 0";
}

static const char *encode_shift(Coding *coding, const Slot *slot, const Operand *operand)
{
    put_number(coding, slot, (uint64_t)operand->value.constant);
    return check_shift(coding, slot, operand);
}

static const char *decode_shift(Coding *coding, const Slot *slot, Operand *operand)
{
    give_number(operand, get_number(coding, slot));
    return check_shift(coding, slot, operand);
}

/* c.lui has six bits with a sign, which are written as the twenty that they become. */
static const char *encode_short_high(Coding *coding, const Slot *slot, const Operand *operand)
{
    int64_t value = operand->value.constant;
    put_number(coding, slot, (uint64_t)value);
    bool fits = is_plain_number(operand) && value && fits_unsigned(value, HIGH_BITS) &&
                fits_signed(sign_extend((uint64_t)value, HIGH_BITS), SHORT_HIGH_BITS);
    return fits ? NULL : "must be from 1 to 31, or from 0xfffe0 to 0xfffff";
}

static const char *decode_short_high(Coding *coding, const Slot *slot, Operand *operand)
{
    uint64_t value = (uint64_t)sign_extend(get_number(coding, slot), SHORT_HIGH_BITS);
    return value ? give_number(operand, (int64_t)(value & low_bits(HIGH_BITS))) : reserved;
}

static const char *encode_constant(Coding *coding, const Slot *slot, const Operand *operand)
{
    (void)slot;
    if (!is_plain_number(operand))
        return not_constant;
    bool fits = !is_rv32(coding->mode) || riscv_raw(coding->form) ||
                fits_signed(register_value(coding->mode, operand->value.constant), 32);
    return fits ? NULL : "must fit in 32 bits";
}

/* Parts of addresses */

static Fixup *add_fixup(Coding *coding, const Operand *operand, FixupKind kind)
{
    Fixup *fixup = &coding->encoding->fixups[coding->encoding->fixup_count++];
    *fixup = (Fixup){operand->value, operand->span, .kind = (uint8_t)kind};
    return fixup;
}

/* Gives the twelve bits, or leaves them to a fixup. */
static inline const char *take_low(Coding *coding, const Slot *slot, const Operand *operand,
                                   uint64_t *low)
{
    int64_t value = register_value(coding->mode, operand->value.constant);
    AddressPart relocation = operand->detail;
    *low = (uint64_t)value;
    if (is_plain_number(operand)) {
        if (fits_signed(value, LOW_BITS))
            return NULL;
        return operand->kind == OPERAND_MEMORY ? "must have an offset from -2048 to 2047"
                                               : "must be from -2048 to 2047";
    }
    if (relocation == RELOCATION_LO && !operand->value.term)
        return NULL;
    if (relocation != RELOCATION_LO && relocation != RELOCATION_PCREL_LO &&
        relocation != RELOCATION_TPREL_LO)
        return "must be a constant, or the %lo or %pcrel_lo of a symbol";
    FixupKind kind = slot->fields[0] & DESTINATION_FIELD ? FIXUP_STORE_LOW : FIXUP_LOW;
    add_fixup(coding, operand, kind)->is_paired = relocation == RELOCATION_PCREL_LO;
    *low = 0;
    return NULL;
}

static const char *encode_low(Coding *coding, const Slot *slot, const Operand *operand)
{
    uint64_t low;
    const char *objection = take_low(coding, slot, operand, &low);
    coding->word |= deposit_bits(slot->fields[0], low);
    return objection;
}

static const char *decode_low(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_number(operand, low_part(get_number(coding, slot)));
}

static const char *encode_high(Coding *coding, const Slot *slot, const Operand *operand)
{
    AddressPart relocation = operand->detail;
    if (is_plain_number(operand))
        return encode_number(coding, slot, operand);
    bool is_relative = relocation >= RELOCATION_PCREL_HI && relocation < RELOCATION_TPREL_LO;
    if (!is_relative && relocation != RELOCATION_HI && relocation != RELOCATION_TPREL_HI)
        return "must be a constant, or the %hi or %pcrel_hi of a symbol";
    FixupKind kind = is_rv32(coding->mode) ? FIXUP_WRAPPING_HIGH : FIXUP_HIGH;
    if (relocation == RELOCATION_HI && !operand->value.term)
        put_number(coding, slot, high_part(operand->value.constant));
    else
        add_fixup(coding, operand, kind)->is_relative = is_relative;
    return NULL;
}

static const char *encode_marker(Coding *coding, const Slot *slot, const Operand *operand)
{
    (void)slot;
    if (operand->detail != RELOCATION_TPREL_ADD)
        return "must be the %tprel_add of a symbol";
    add_fixup(coding, operand, FIXUP_MARK);
    return NULL;
}

/* The bits do not say what the operand was. */
static const char *decode_nothing(Coding *coding, const Slot *slot, Operand *operand)
{
    (void)coding, (void)slot, (void)operand;
    return reserved;
}

static const char *encode_target(Coding *coding, const Slot *slot, const Operand *operand)
{
    if (operand->detail)
        return "must be a label";
    /* A jump has one field more than a branch of its size. */
    FixupKind kind = slot->fields[2] ? FIXUP_JUMP : FIXUP_BRANCH;
    if (coding->form->pattern_size == SHORT_SIZE)
        kind = slot->fields[3] ? FIXUP_SHORT_JUMP : FIXUP_SHORT_BRANCH;
    Fixup *fixup = add_fixup(coding, operand, kind);
    fixup->is_relative = true;
    fixup->can_widen = kind != FIXUP_JUMP;
    return NULL;
}

static const char *decode_target(Coding *coding, const Slot *slot, Operand *operand)
{
    give_number(operand,
                value_in(get_number(coding, slot), (Range){true, (uint8_t)slot_width(slot), 1}));
    operand->kind = OPERAND_TARGET;
    return NULL;
}

/* With the argument, an absolute address will do. */
static const char *encode_symbol(Coding *coding, const Slot *slot, const Operand *operand)
{
    if (operand->detail || (!operand->value.term && !slot->argument))
        return slot->argument ? "must be a symbol"
                              : "must be a symbol, or an address such as 8(sp)";
    FixupKind kind = slot->access & ACCESS_WRITE ? FIXUP_STORE_PAIR : FIXUP_PAIR;
    add_fixup(coding, operand, kind)->is_relative = true;
    return NULL;
}

/* Addresses. The number in the fields is the offset, and then the base. */

static const char *give_address(const Coding *coding, unsigned base, int64_t offset,
                                Operand *operand)
{
    const char *objection = give_register(coding, RISCV_GENERAL, base, operand);
    operand->kind = OPERAND_MEMORY;
    operand->value.constant = offset;
    return objection;
}

static Range offset_range(const Slot *slot, bool is_signed, unsigned base_bits)
{
    return (Range){is_signed, (uint8_t)(slot_width(slot) - base_bits), (uint8_t)slot->argument};
}

static const char *encode_address(Coding *coding, const Slot *slot, const Operand *operand)
{
    uint64_t offset = (uint64_t)operand->value.constant >> slot->argument;
    const char *objection = slot->argument
                                ? check_range(operand, offset_range(slot, true, REGISTER_BITS))
                                : take_low(coding, slot, operand, &offset);
    coding->word |= deposit_bits(slot->fields[0], offset) | (uint32_t)operand->reg.number
                                                                << first_bit(slot->fields[1]);
    return objection ? objection : check_register(coding, operand->reg);
}

static const char *decode_address(Coding *coding, const Slot *slot, Operand *operand)
{
    uint32_t number = get_number(coding, slot);
    return give_address(coding, number % RISCV_REGISTER_COUNT,
                        value_in(number >> REGISTER_BITS, offset_range(slot, true, REGISTER_BITS)),
                        operand);
}

static const char *encode_short_address(Coding *coding, const Slot *slot, const Operand *operand)
{
    if (check_short_register(operand->reg))
        return "must have a base from x8 to x15";
    uint64_t offset = (uint64_t)operand->value.constant >> slot->argument;
    put_number(coding, slot, offset << SHORT_REGISTER_BITS | (operand->reg.number - RISCV_S0));
    return check_range(operand, offset_range(slot, false, SHORT_REGISTER_BITS));
}

static const char *decode_short_address(Coding *coding, const Slot *slot, Operand *operand)
{
    uint32_t number = get_number(coding, slot);
    return give_address(coding, RISCV_S0 + number % RISCV_SHORT_COUNT,
                        number >> SHORT_REGISTER_BITS << slot->argument, operand);
}

static const char *encode_stack_address(Coding *coding, const Slot *slot, const Operand *operand)
{
    return operand->reg.number == RISCV_SP ? encode_number(coding, slot, operand)
                                           : "must have sp as its base";
}

static const char *decode_stack_address(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_address(coding, RISCV_SP, get_number(coding, slot) << slot->argument, operand);
}

static const char *encode_base_address(Coding *coding, const Slot *slot, const Operand *operand)
{
    return encode_zero(coding, slot, operand) ? "may have no offset but 0"
                                              : encode_register(coding, slot, operand);
}

static const char *decode_base_address(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_address(coding, get_number(coding, slot), 0, operand);
}

const Codec riscv_codecs[] = {
    [RISCV_CODEC_REGISTER] = {encode_register, decode_register},
    [RISCV_CODEC_VECTOR] = {encode_vector, decode_vector},
    [RISCV_CODEC_SAME] = {encode_same, decode_same},
    [RISCV_CODEC_FIXED] = {encode_fixed, decode_fixed},
    [RISCV_CODEC_SIGNED] = {encode_number, decode_number},
    [RISCV_CODEC_UNSIGNED] = {encode_number, decode_number},
    [RISCV_CODEC_SIGNED_NONZERO] = {encode_nonzero, decode_nonzero},
    [RISCV_CODEC_UNSIGNED_NONZERO] = {encode_nonzero, decode_nonzero},
    [RISCV_CODEC_LESS_ONE] = {encode_less_one, decode_less_one},
    [RISCV_CODEC_ZERO] = {encode_zero, decode_zero},
    [RISCV_CODEC_SHIFT] = {encode_shift, decode_shift},
    [RISCV_CODEC_SHORT_HIGH] = {encode_short_high, decode_short_high},
    [RISCV_CODEC_CONSTANT] = {encode_constant, decode_nothing},
    [RISCV_CODEC_LOW] = {encode_low, decode_low},
    [RISCV_CODEC_HIGH] = {encode_high, decode_number},
    [RISCV_CODEC_MARKER] = {encode_marker, decode_nothing},
    [RISCV_CODEC_TARGET] = {encode_target, decode_target},
    [RISCV_CODEC_SYMBOL] = {encode_symbol, decode_nothing},
    [RISCV_CODEC_ADDRESS] = {encode_address, decode_address},
    [RISCV_CODEC_SHORT_ADDRESS] = {encode_short_address, decode_short_address},
    [RISCV_CODEC_STACK_ADDRESS] = {encode_stack_address, decode_stack_address},
    [RISCV_CODEC_BASE_ADDRESS] = {encode_base_address, decode_base_address},
};
