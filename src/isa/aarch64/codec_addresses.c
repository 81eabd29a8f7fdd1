/* Codecs for addresses in memory and in code. */
#include "isa/aarch64/codecs.h"

enum {
    OPTION_IS_WIDE = 1, /* bits of the field that extends an index */
    OPTION_IS_VALID = 2,
};

unsigned aarch64_access_size(const Form *form, const Instruction *instruction)
{
    if (!aarch64_members(form))
        return aarch64_bytes(form);
    const Shape *shape = shape_of(&instruction->operands[0]);
    return aarch64_members(form) *
           (form->operation == AARCH64_OPERATION_REPLICATE ? shape->element : shape->size);
}

static const char *put_base(Coding *coding, const Slot *slot, const Operand *operand)
{
    coding->word |= (uint32_t)operand->reg.number << first_bit(slot->fields[0]);
    return operand->reg.file == AARCH64_GENERAL && operand->reg.size == AARCH64_GENERAL_SIZE
               ? NULL
               : "must be based on an x register or sp";
}

static const char *give_address(const Coding *coding, const Slot *slot, unsigned class,
                                int64_t offset, Operand *operand)
{
    *operand =
        (Operand){OPERAND_MEMORY, .detail = (uint16_t)class, .value.constant = offset,
                  .reg = general_register(get_field(coding, slot, 0), AARCH64_GENERAL_SIZE, true)};
    return slot->classes & BIT(class) ? NULL : RESERVED;
}

ENCODER(scaled_offset)
{
    if (is_symbolic(operand)) {
        const char *objection = aarch64_defer(coding, FIELD_SCALED_OFFSET, operand);
        return objection ? objection : put_base(coding, slot, operand);
    }
    if (!aarch64_fill(FIELD_SCALED_OFFSET, operand->value.constant, &coding->word))
        return "must have an offset of 0 to 4095 times the size";
    return put_base(coding, slot, operand);
}

DECODER(scaled_offset)
{
    return give_address(coding, slot, CLASS(OFFSET),
                        (int64_t)get_field(coding, slot, 1) * aarch64_bytes(coding->form), operand);
}

/* By the value of a field of two bits; a field of one bit is the last two. */
static const uint8_t write_back_classes[] = {0, CLASS(POST_INDEX), CLASS(OFFSET), CLASS(PRE_INDEX)};

static const char *offset_range(const Coding *coding, const Slot *slot)
{
    if (!slot->fields[1])
        return "cannot have an offset";
    if (slot->argument > 1)
        return OFFSET_OUT_OF_RANGE;
    return coding->form->is_pseudo
               ? "must have an offset from -256 to 255, or of 0 to 4095 times the size"
               : "must have an offset from -256 to 255";
}

ENCODER(signed_offset)
{
    int64_t offset = operand->value.constant;
    int64_t steps = offset >> first_bit((uint64_t)slot->argument);
    uint64_t magnitude = (uint64_t)(steps < 0 ? ~steps : steps);
    if (is_symbolic(operand)) {
        if (slot->argument > 1 || !slot->fields[1])
            return "must have an offset that is known here";
        const char *objection = aarch64_defer(coding, FIELD_UNSCALED_OFFSET, operand);
        if (objection)
            return objection;
    } else if (offset) {
        if (offset & (slot->argument - 1) || !slot->fields[1] ||
            !fits_field(slot->fields[1], 2 * magnitude))
            return offset_range(coding, slot);
        put_field(coding, slot, 1, (uint64_t)steps);
    }
    for (unsigned i = 1; slot->fields[2] && i < COUNT_OF(write_back_classes); i++)
        if (write_back_classes[i] == class_of(operand))
            put_field(coding, slot, 2, i);
    return put_base(coding, slot, operand);
}

DECODER(signed_offset)
{
    unsigned bits = count_bits(slot->fields[1]);
    int64_t steps = bits ? sign_extend(get_field(coding, slot, 1), bits) : 0;
    unsigned mode = get_field(coding, slot, 2) | (count_bits(slot->fields[2]) < 2 ? 2 : 0);
    return give_address(coding, slot, write_back_classes[mode], steps * slot->argument, operand);
}

ENCODER(indexed)
{
    Register index = operand->index;
    unsigned modifier = variant_of(operand);
    unsigned option = (modifier == MODIFIER_LSL ? MODIFIER_UXTX : modifier) - MODIFIER_UXTB;
    if (index.file == AARCH64_VECTOR || is_stack_pointer(index) || modifier == MODIFIER_UXTX ||
        option > MODIFIER_SXTX - MODIFIER_UXTB || !(option & OPTION_IS_VALID) ||
        (option & OPTION_IS_WIDE) != (index.size == AARCH64_GENERAL_SIZE))
        return "must have as index an x register, with lsl or sxtx, or a w one with uxtw or sxtw";
    bool is_scaled = operand->detail & DETAIL_HAS_AMOUNT &&
                     operand->scale == first_bit(aarch64_bytes(coding->form));
    if (operand->scale && !is_scaled)
        return "must shift its index by 0, or to match the size";
    put_field(coding, slot, 1, index.number);
    put_field(coding, slot, 2, option);
    put_field(coding, slot, 3, is_scaled);
    return put_base(coding, slot, operand);
}

DECODER(indexed)
{
    unsigned option = get_field(coding, slot, 2);
    unsigned modifier = MODIFIER_UXTB + option;
    give_address(coding, slot, CLASS(INDEXED), 0, operand);
    operand->index =
        general_register(get_field(coding, slot, 1), option & OPTION_IS_WIDE ? 8 : 4, false);
    operand->detail |= detail_of(0, modifier == MODIFIER_UXTX ? MODIFIER_LSL : modifier);
    if (get_field(coding, slot, 3)) {
        operand->detail |= DETAIL_HAS_AMOUNT;
        operand->scale = (uint8_t)first_bit(aarch64_bytes(coding->form));
    }
    return option & OPTION_IS_VALID ? NULL : RESERVED;
}

/* Register 31 stands for the size of the access. */
ENCODER(post_step)
{
    Register step = operand->index;
    if (!step.file &&
        (is_symbolic(operand) ||
         operand->value.constant != aarch64_access_size(coding->form, coding->instruction)))
        return "must step by the number of bytes accessed, or by a register";
    if (step.file && (step.file != AARCH64_GENERAL || step.size != AARCH64_GENERAL_SIZE ||
                      step.number == AARCH64_SP))
        return "can only step by a register from x0 to x30";
    put_field(coding, slot, 1, step.file ? step.number : AARCH64_SP);
    return put_base(coding, slot, operand);
}

DECODER(post_step)
{
    unsigned number = get_field(coding, slot, 1);
    if (number == AARCH64_SP)
        return give_address(coding, slot, CLASS(POST_INDEX),
                            aarch64_access_size(coding->form, coding->instruction), operand);
    give_address(coding, slot, CLASS(POST_REGISTER), 0, operand);
    operand->index = general_register(number, AARCH64_GENERAL_SIZE, false);
    return NULL;
}

/* A plain number is a distance from the instruction. */
static const char *put_target(Coding *coding, Field field, const Operand *operand)
{
    if (is_symbolic(operand))
        return aarch64_defer(coding, field, operand);
    return aarch64_fill(field, operand->value.constant, &coding->word)
               ? NULL
               : "is out of reach or misaligned";
}

static const char *give_target(const Slot *slot, int64_t distance, Operand *operand)
{
    give_number(slot, distance, operand);
    operand->kind = OPERAND_TARGET;
    return NULL;
}

ENCODER(branch)
{
    unsigned bits = count_bits(slot->fields[0]);
    return put_target(coding,
                      bits == 26   ? FIELD_BRANCH_26
                      : bits == 19 ? FIELD_BRANCH_19
                                   : FIELD_BRANCH_14,
                      operand);
}

DECODER(branch)
{
    int64_t steps = sign_extend(get_number(coding, slot), count_bits(slot->fields[0]));
    return give_target(slot, steps * AARCH64_INSTRUCTION_SIZE, operand);
}

ENCODER(adr)
{
    return put_target(coding, slot->argument ? FIELD_PAGE : FIELD_ADR, operand);
}

DECODER(adr)
{
    int64_t steps =
        sign_extend(get_number(coding, slot), count_bits(slot->fields[0] | slot->fields[1]));
    return give_target(slot, steps * (int64_t)BIT(slot->argument), operand);
}

ENCODER(literal)
{
    aarch64_defer(coding, FIELD_BRANCH_19, operand);
    coding->encoding->fixups[0].literal_size = (uint8_t)aarch64_bytes(coding->form);
    return NULL;
}

/* The word does not hold the value. */
DECODER(literal)
{
    give_number(slot, 0, operand);
    return RESERVED;
}
