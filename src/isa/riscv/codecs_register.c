/* Codecs for registers. */
#include "isa/riscv/codecs.h"

static inline bool is_short_field(uint32_t field)
{
    return field >> first_bit(field) == low_bits(SHORT_REGISTER_BITS);
}

static const char *check_refused(const Slot *slot, unsigned number)
{
    if (!((uint32_t)slot->argument >> number & 1))
        return NULL;
    return number == RISCV_ZERO ? "may not be zero" : "may not be sp";
}

/* The number goes in each of the fields, of which there may be none. */
const char *riscv_encode_vector(Coding *coding, const Slot *slot, const Operand *operand)
{
    for (size_t i = 0; i < MAX_SLOT_FIELDS && slot->fields[i]; i++)
        coding->word |=
            (uint32_t)operand->reg.number << first_bit(slot->fields[i]) & slot->fields[i];
    return NULL;
}

const char *riscv_encode_register(Coding *coding, const Slot *slot, const Operand *operand)
{
    const char *objection = check_refused(slot, operand->reg.number);
    if (!objection && slot->fields[0] && is_short_field(slot->fields[0]))
        objection = check_short_register(operand->reg);
    riscv_encode_vector(coding, slot, operand);
    return objection ? objection : check_register(coding, operand->reg);
}

/* An operand with no field is a temporary, for which any register will do. */
const char *riscv_decode_vector(Coding *coding, const Slot *slot, Operand *operand)
{
    uint32_t field = slot->fields[0];
    unsigned number = field ? extract_bits(field, coding->word) : RISCV_T0;
    for (size_t i = 1; i < MAX_SLOT_FIELDS && slot->fields[i]; i++)
        if (extract_bits(slot->fields[i], coding->word) != number)
            return RESERVED;
    number += field && is_short_field(field) ? RISCV_S0 : 0;
    return give_register(coding, slot->file, number, operand);
}

const char *riscv_decode_register(Coding *coding, const Slot *slot, Operand *operand)
{
    const char *objection = riscv_decode_vector(coding, slot, operand);
    return objection ? objection : check_refused(slot, operand->reg.number);
}

const char *riscv_encode_same(Coding *coding, const Slot *slot, const Operand *operand)
{
    (void)slot;
    bool is_same = operand->reg.number == coding->instruction->operands[0].reg.number;
    return is_same ? NULL : "must be the same as operand 1";
}

const char *riscv_decode_same(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_register(coding, slot->file, coding->instruction->operands[0].reg.number, operand);
}

const char *riscv_encode_fixed(Coding *coding, const Slot *slot, const Operand *operand)
{
    (void)coding;
    if (operand->reg.number == slot->number)
        return NULL;
    return slot->file == RISCV_VECTOR ? "must be v0" : slot->number ? "must be sp" : "must be zero";
}

const char *riscv_decode_fixed(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_register(coding, slot->file, slot->number, operand);
}
