/* Codecs for registers, elements and lists, for what shifts or extends a register, and for words.
 */
#include "isa/aarch64/codecs.h"
#include "isa/aarch64/keywords.h"
#include "isa/conditions.h"

enum {
    MOST_EXTENDED_SHIFT = 4,
    LOW_REGISTERS = 16, /* those that can hold a factor of halfwords */
};

static const char bad_index[] = "has no element with that index";

ENCODER(register)
{
    Register reg = operand->reg;
    if (reg.number == AARCH64_SP && reg.file != AARCH64_VECTOR &&
        (reg.file == AARCH64_GENERAL) != slot->argument)
        return slot->argument ? "cannot be the zero register" : "cannot be the stack pointer";
    coding->word |= (uint32_t)reg.number << first_bit(slot->fields[0]);
    if (slot->fields[1])
        put_field(coding, slot, 1, reg.number);
    return NULL;
}

static const char *give_register(const Slot *slot, unsigned number, Operand *operand)
{
    *operand = (Operand){OPERAND_REGISTER, .detail = (uint16_t)first_bit(slot->classes),
                         .reg = general_register(number, slot->width, slot->argument)};
    if (slot->file == AARCH64_VECTOR)
        operand->reg.file = AARCH64_VECTOR;
    return NULL;
}

DECODER(register)
{
    unsigned number = get_field(coding, slot, 0);
    if (slot->fields[1] && get_field(coding, slot, 1) != number)
        return RESERVED;
    return give_register(slot, number, operand);
}

ENCODER(stack)
{
    return is_stack_pointer(operand->reg) ? NULL : "must be the stack pointer";
}

DECODER(stack)
{
    give_register(slot, AARCH64_SP, operand);
    operand->reg.file = AARCH64_GENERAL;
    return NULL;
}

ENCODER(even)
{
    return operand->reg.number % 2 ? "must be a register with an even number"
                                   : aarch64_encode_register(coding, slot, operand);
}

DECODER(even)
{
    return get_field(coding, slot, 0) % 2 ? RESERVED
                                          : aarch64_decode_register(coding, slot, operand);
}

ENCODER(next)
{
    return operand->reg.number == operand[-1].reg.number + 1 && !is_stack_pointer(operand->reg)
               ? NULL
               : "must be the register after the one before it";
}

DECODER(next)
{
    return give_register(slot, operand[-1].reg.number + 1U, operand);
}

/* An element is encoded as its first byte, times `scale`, plus `mark`. */
static const char *put_position(Coding *coding, const Slot *slot, const Operand *operand,
                                unsigned scale, unsigned mark)
{
    unsigned position = operand->scale * shape_of(operand)->size;
    put_field(coding, slot, 0, operand->reg.number);
    put_field(coding, slot, 1, position * scale + mark);
    return position < AARCH64_VECTOR_SIZE ? NULL : bad_index;
}

static const char *get_position(Coding *coding, const Slot *slot, Operand *operand, unsigned scale,
                                unsigned mark)
{
    unsigned step = shape_of(operand)->size * scale;
    operand->scale = (uint8_t)(get_field(coding, slot, 1) / step);
    return get_field(coding, slot, 1) % step == mark ? NULL : RESERVED;
}

ENCODER(element)
{
    return slot->argument ? put_position(coding, slot, operand, 2, shape_of(operand)->size)
                          : put_position(coding, slot, operand, 1, 0);
}

DECODER(element)
{
    give_register(slot, get_field(coding, slot, 0), operand);
    return slot->argument ? get_position(coding, slot, operand, 2, shape_of(operand)->size)
                          : get_position(coding, slot, operand, 1, 0);
}

/* With no field for its index, the index is the argument. */
ENCODER(plain_element)
{
    put_field(coding, slot, 0, operand->reg.number);
    put_field(coding, slot, 1, operand->scale);
    return fits_field(slot->fields[1], (unsigned)(operand->scale - slot->argument))
               ? NULL
               : "cannot have that index";
}

DECODER(plain_element)
{
    give_register(slot, get_field(coding, slot, 0), operand);
    operand->scale = (uint8_t)(get_field(coding, slot, 1) + slot->argument);
    return NULL;
}

static unsigned factor_halfwords(const Slot *slot, const Operand *operand)
{
    return shape_of(operand)->size * slot->count / 2;
}

/* The fields that follow the register's, as those of one number. */
static Slot factor_index(const Slot *slot)
{
    return (Slot){.fields = {slot->fields[1], slot->fields[2]},
                  .field_widths = {slot->field_widths[1], slot->field_widths[2]}};
}

ENCODER(factor)
{
    unsigned halfwords = factor_halfwords(slot, operand);
    unsigned position = operand->scale * halfwords;
    if (!fits_field(slot->fields[1] | slot->fields[2], position))
        return bad_index;
    if (halfwords == 1 && operand->reg.number >= LOW_REGISTERS)
        return "must be from v0 to v15";
    Slot index = factor_index(slot);
    put_number(coding, &index, position | operand->reg.number / LOW_REGISTERS);
    put_field(coding, slot, 0, operand->reg.number);
    return NULL;
}

DECODER(factor)
{
    give_register(slot, get_field(coding, slot, 0), operand);
    Slot index = factor_index(slot);
    unsigned halfwords = factor_halfwords(slot, operand);
    unsigned position = get_number(coding, &index);
    operand->scale = (uint8_t)(position / halfwords);
    operand->reg.number += position % halfwords * LOW_REGISTERS;
    return position % halfwords > 1 ? RESERVED : NULL;
}

/* Doublewords share the opcode of words, and are marked in the lowest bit of the position. */
static unsigned lane_mark(const Slot *slot)
{
    return slot->classes == BIT(CLASS(LIST_D));
}

ENCODER(list)
{
    if (operand->value.constant != list_numbers(operand->reg.number, aarch64_members(coding->form)))
        return "has the wrong number of registers";
    return put_position(coding, slot, operand, 1, lane_mark(slot));
}

DECODER(list)
{
    give_register(slot, get_field(coding, slot, 0), operand);
    operand->kind = OPERAND_LIST;
    operand->value.constant = list_numbers(operand->reg.number, aarch64_members(coding->form));
    return get_position(coding, slot, operand, 1, lane_mark(slot));
}

static const char *give_modifier(Modifier modifier, unsigned amount, Operand *operand)
{
    *operand = (Operand){OPERAND_IMMEDIATE, .value.constant = amount,
                         .detail = detail_of(CLASS(MODIFIER), modifier) | DETAIL_HAS_AMOUNT};
    return NULL;
}

static const char *check_shift(const Coding *coding, const Slot *slot, const Operand *operand)
{
    if (variant_of(operand) > (slot->argument ? MODIFIER_ROR : MODIFIER_ASR))
        return slot->argument ? "must be lsl, lsr, asr or ror" : "must be lsl, lsr or asr";
    if ((uint64_t)operand->value.constant >= data_bits(coding))
        return "must shift by less than the register's width";
    return NULL;
}

ENCODER(shift)
{
    put_field(coding, slot, 0, variant_of(operand));
    put_field(coding, slot, 1, (uint64_t)operand->value.constant);
    return check_shift(coding, slot, operand);
}

DECODER(shift)
{
    give_modifier((Modifier)get_field(coding, slot, 0), get_field(coding, slot, 1), operand);
    return check_shift(coding, slot, operand);
}

/* Beside the stack pointer, `lsl` is the extension that changes nothing. */
ENCODER(extension)
{
    const Operand *operands = coding->instruction->operands;
    unsigned modifier = variant_of(operand);
    if (modifier == MODIFIER_LSL && 8U * operand[-1].reg.size == data_bits(coding) &&
        (is_stack_pointer(operands[0].reg) || is_stack_pointer(operands[1].reg)))
        modifier = data_bits(coding) == 64 ? MODIFIER_UXTX : MODIFIER_UXTW;
    if (modifier < MODIFIER_UXTB || modifier > MODIFIER_SXTX)
        return variant_of(operand) == MODIFIER_LSL && operand[-1].reg.size == operands[0].reg.size
                   ? "must shift by less than the register's width"
                   : "must be an extension, or a shift that the instruction takes";
    put_field(coding, slot, 0, modifier - MODIFIER_UXTB);
    put_field(coding, slot, 1, (uint64_t)operand->value.constant);
    return (uint64_t)operand->value.constant <= MOST_EXTENDED_SHIFT ? NULL
                                                                    : "must shift by 0 to 4 bits";
}

DECODER(extension)
{
    Modifier modifier = (Modifier)(MODIFIER_UXTB + get_field(coding, slot, 0));
    bool is_wide =
        data_bits(coding) == 64 && (modifier == MODIFIER_UXTX || modifier == MODIFIER_SXTX);
    if (get_field(coding, slot, 1) > MOST_EXTENDED_SHIFT || is_wide != (operand[-1].reg.size == 8))
        return RESERVED;
    return give_modifier(modifier, get_field(coding, slot, 1), operand);
}

ENCODER(step)
{
    uint64_t amount = (uint64_t)operand->value.constant;
    uint64_t steps = amount / (unsigned)slot->argument;
    put_field(coding, slot, 0, steps);
    if (variant_of(operand) == MODIFIER_LSL && amount % (unsigned)slot->argument == 0 &&
        amount < data_bits(coding) && fits_field(slot->fields[0], steps))
        return NULL;
    return slot->argument == ADDEND_BITS     ? "must be lsl #0 or lsl #12"
           : slot->argument == HALFWORD_BITS ? "must be lsl by whole halfwords of the register"
                                             : "must be lsl by whole bytes of the element";
}

DECODER(step)
{
    unsigned amount = get_field(coding, slot, 0) * (unsigned)slot->argument;
    return amount < data_bits(coding) ? give_modifier(MODIFIER_LSL, amount, operand) : RESERVED;
}

ENCODER(ones)
{
    int64_t amount = operand->value.constant;
    put_field(coding, slot, 0, amount == 16);
    return variant_of(operand) == MODIFIER_MSL && (amount == 8 || amount == 16)
               ? NULL
               : "must be msl #8 or #16, or lsl by whole bytes of the element";
}

DECODER(ones)
{
    return give_modifier(MODIFIER_MSL, 8U << get_field(coding, slot, 0), operand);
}

static const char *check_condition(const Slot *slot, const Operand *operand)
{
    return slot->argument && operand->value.constant >= CONDITION_AL ? "cannot be al or nv" : NULL;
}

ENCODER(condition)
{
    put_field(coding, slot, 0, (uint64_t)(operand->value.constant ^ slot->argument));
    return check_condition(slot, operand);
}

DECODER(condition)
{
    give_number(slot, get_field(coding, slot, 0) ^ (unsigned)slot->argument, operand);
    operand->kind = OPERAND_KEYWORD;
    return check_condition(slot, operand);
}

static const char *check_keyword(const Slot *slot, const Operand *operand)
{
    unsigned class = class_of(operand);
    if (class == CLASS(BARRIER) && slot->argument && operand->value.constant != slot->argument)
        return "can only be sy, or a number";
    if (class < CLASS(DC) || class > CLASS(TLBI))
        return NULL;
    unsigned traits = aarch64_keyword_numbered(class, operand->value.constant, 0).traits;
    if (!(traits & TAKES_REGISTER) == !slot->argument)
        return NULL;
    return slot->argument ? "takes no register" : "needs a register";
}

ENCODER(keyword)
{
    if (operand->kind != OPERAND_KEYWORD &&
        (is_symbolic(operand) || !fits_field(slot->fields[0], (uint64_t)operand->value.constant)))
        return "is neither a name that it takes nor a number in range";
    put_field(coding, slot, 0, (uint64_t)operand->value.constant);
    return check_keyword(slot, operand);
}

/* Hints, barriers, fields of PSTATE and `sys` take up most of the numbers below the registers'. */
static bool is_other_instruction(unsigned number)
{
    return number < REGISTER(2, 0, 0, 0, 0) &&
           (number & REGISTER(1, 0, 15, 0, 0)) != REGISTER(0, 0, 1, 0, 0);
}

DECODER(keyword)
{
    unsigned class = bit_length(slot->classes) - 1;
    unsigned number = get_field(coding, slot, 0);
    *operand = (Operand){OPERAND_KEYWORD, .detail = (uint16_t)class, .value.constant = number};
    if (class == CLASS(SYSTEM_REGISTER))
        return is_other_instruction(number) ? RESERVED : NULL;
    if (aarch64_keyword_numbered(class, number, 0).name && !check_keyword(slot, operand))
        return NULL;
    return slot->classes & BIT(CLASS(IMMEDIATE)) ? give_number(slot, number, operand) : RESERVED;
}

/* The system registers that can be set to a constant, by the op1 and op2 that then name them. */
static const uint16_t pstate_registers[] = {
    [003] = REGISTER(3, 0, 4, 2, 4), /* uao */
    [004] = REGISTER(3, 0, 4, 2, 3), /* pan */
    [005] = REGISTER(3, 0, 4, 2, 0), /* spsel */
    [031] = REGISTER(3, 3, 4, 2, 6), /* ssbs */
    [032] = REGISTER(3, 3, 4, 2, 5), /* dit */
    [034] = REGISTER(3, 3, 4, 2, 7), /* tco */
};

ENCODER(pstate)
{
    for (unsigned i = 0; i < COUNT_OF(pstate_registers); i++) {
        if (pstate_registers[i] && pstate_registers[i] == operand->value.constant) {
            put_field(coding, slot, 0, i);
            return NULL;
        }
    }
    return "can only be set from a register";
}

DECODER(pstate)
{
    unsigned number = get_field(coding, slot, 0);
    if (number >= COUNT_OF(pstate_registers) || !pstate_registers[number])
        return RESERVED;
    give_number(slot, pstate_registers[number], operand);
    operand->kind = OPERAND_KEYWORD;
    return NULL;
}
