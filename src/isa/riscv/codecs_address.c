/* Codecs for addresses and their parts, which may wait for a symbol. */
#include "isa/riscv/codecs.h"

enum {
    DESTINATION_FIELD = 0x1f << 7 /* a store has part of its offset here */
};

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

const char *riscv_encode_low(Coding *coding, const Slot *slot, const Operand *operand)
{
    uint64_t low;
    const char *objection = take_low(coding, slot, operand, &low);
    coding->word |= deposit_bits(slot->fields[0], low);
    return objection;
}

const char *riscv_decode_low(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_number(operand, low_part(get_number(coding, slot)));
}

const char *riscv_encode_high(Coding *coding, const Slot *slot, const Operand *operand)
{
    AddressPart relocation = operand->detail;
    if (is_plain_number(operand))
        return riscv_encode_number(coding, slot, operand);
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

const char *riscv_encode_marker(Coding *coding, const Slot *slot, const Operand *operand)
{
    (void)slot;
    if (operand->detail != RELOCATION_TPREL_ADD)
        return "must be the %tprel_add of a symbol";
    add_fixup(coding, operand, FIXUP_MARK);
    return NULL;
}

/* The bits do not say what the operand was. */
const char *riscv_decode_nothing(Coding *coding, const Slot *slot, Operand *operand)
{
    (void)coding, (void)slot, (void)operand;
    return RESERVED;
}

const char *riscv_encode_target(Coding *coding, const Slot *slot, const Operand *operand)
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

const char *riscv_decode_target(Coding *coding, const Slot *slot, Operand *operand)
{
    give_number(operand, value_in(get_number(coding, slot),
                                  (NumberRange){true, (uint8_t)slot_width(slot), 1}));
    operand->kind = OPERAND_TARGET;
    return NULL;
}

/* With the argument, an absolute address will do. */
const char *riscv_encode_symbol(Coding *coding, const Slot *slot, const Operand *operand)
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

static NumberRange offset_range(const Slot *slot, bool is_signed, unsigned base_bits)
{
    return (NumberRange){is_signed, (uint8_t)(slot_width(slot) - base_bits),
                         (uint8_t)slot->argument};
}

const char *riscv_encode_address(Coding *coding, const Slot *slot, const Operand *operand)
{
    uint64_t offset = (uint64_t)operand->value.constant >> slot->argument;
    const char *objection = slot->argument
                                ? check_range(operand, offset_range(slot, true, REGISTER_BITS))
                                : take_low(coding, slot, operand, &offset);
    coding->word |= deposit_bits(slot->fields[0], offset) | (uint32_t)operand->reg.number
                                                                << first_bit(slot->fields[1]);
    return objection ? objection : check_register(coding, operand->reg);
}

const char *riscv_decode_address(Coding *coding, const Slot *slot, Operand *operand)
{
    uint32_t number = get_number(coding, slot);
    return give_address(coding, number % RISCV_REGISTER_COUNT,
                        value_in(number >> REGISTER_BITS, offset_range(slot, true, REGISTER_BITS)),
                        operand);
}

const char *riscv_encode_short_address(Coding *coding, const Slot *slot, const Operand *operand)
{
    if (check_short_register(operand->reg))
        return "must have a base from x8 to x15";
    uint64_t offset = (uint64_t)operand->value.constant >> slot->argument;
    put_number(coding, slot, offset << SHORT_REGISTER_BITS | (operand->reg.number - RISCV_S0));
    return check_range(operand, offset_range(slot, false, SHORT_REGISTER_BITS));
}

const char *riscv_decode_short_address(Coding *coding, const Slot *slot, Operand *operand)
{
    uint32_t number = get_number(coding, slot);
    return give_address(coding, RISCV_S0 + number % RISCV_SHORT_COUNT,
                        number >> SHORT_REGISTER_BITS << slot->argument, operand);
}

const char *riscv_encode_stack_address(Coding *coding, const Slot *slot, const Operand *operand)
{
    return operand->reg.number == RISCV_SP ? riscv_encode_number(coding, slot, operand)
                                           : "must have sp as its base";
}

const char *riscv_decode_stack_address(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_address(coding, RISCV_SP, get_number(coding, slot) << slot->argument, operand);
}

const char *riscv_encode_base_address(Coding *coding, const Slot *slot, const Operand *operand)
{
    return riscv_encode_zero(coding, slot, operand) ? "may have no offset but 0"
                                                    : riscv_encode_register(coding, slot, operand);
}

const char *riscv_decode_base_address(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_address(coding, get_number(coding, slot), 0, operand);
}
