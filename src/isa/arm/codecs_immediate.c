/* Codecs for the immediates of core instructions, for labels and for keywords. */
#include "isa/arm/codecs.h"

enum {
    MASKS_ABORTS = 4,
    ROTATION_SHIFT = 7, /* of a rotation's distance among the twelve bits of a constant */
    THUMB_REPEATED = 4, /* the top four of those bits are below this if the byte is repeated */
};

static bool is_plain(const Operand *operand)
{
    return !(operand->detail & (IS_LOWER_HALF | IS_UPPER_HALF));
}

const char *arm_put_scaled(Coding *coding, const Slot *slot, const Operand *operand)
{
    if (!is_plain(operand))
        return "cannot have a relocation operator";
    if (slot->argument > 0)
        return arm_put_unsigned(coding, slot->fields[0], (unsigned)slot->argument, operand);
    if (!is_between(operand, INT32_MIN, 0))
        return OUT_OF_RANGE;
    const Operand negated = {.value.constant = -operand->value.constant};
    return arm_put_unsigned(coding, slot->fields[0], (unsigned)-slot->argument, &negated);
}

const char *arm_get_scaled(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_number(operand, (int64_t)get_number(coding, slot) * slot->argument);
}

const char *arm_put_plus_one(Coding *coding, const Slot *slot, const Operand *operand)
{
    if (!is_between(operand, 1, (int64_t)BIT(field_bits(slot, 0))))
        return OUT_OF_RANGE;
    put_number(coding, slot, (uint64_t)operand->value.constant - 1);
    return NULL;
}

const char *arm_get_plus_one(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_number(operand, (int64_t)get_number(coding, slot) + 1);
}

const char *arm_put_distance(Coding *coding, const Slot *slot, const Operand *operand)
{
    if (!is_between(operand, 1, slot->argument))
        return OUT_OF_RANGE;
    put_number(coding, slot, (uint64_t)operand->value.constant);
    return NULL;
}

const char *arm_get_distance(Coding *coding, const Slot *slot, Operand *operand)
{
    uint32_t distance = get_number(coding, slot);
    return give_number(operand, distance ? distance : WORD_BITS);
}

const char *arm_put_zero(Coding *coding, const Slot *slot, const Operand *operand)
{
    (void)coding;
    (void)slot;
    return is_between(operand, 0, 0) ? NULL : OUT_OF_RANGE;
}

const char *arm_get_zero(Coding *coding, const Slot *slot, Operand *operand)
{
    /* GNU as wants `#0.0` in a move, and `#0` in a vector comparison. */
    bool is_move = coding->form->mnemonic == ARM_MNEMONIC_VMOV;
    operand->detail = slot->classes & CLASS(FLOAT) && is_move ? IS_FLOAT : 0;
    return give_number(operand, 0);
}

/* A bit field's width, which follows its lowest bit. With an argument, its highest bit is stored.
 */
const char *arm_put_width(Coding *coding, const Slot *slot, const Operand *operand)
{
    int64_t lowest = operand[-1].value.constant;
    if (!is_between(operand, 1, WORD_BITS - lowest))
        return "must be at least 1, and end the field within the register";
    put_number(coding, slot, (uint64_t)(operand->value.constant - 1 + lowest * slot->argument));
    return NULL;
}

const char *arm_get_width(Coding *coding, const Slot *slot, Operand *operand)
{
    int64_t lowest = operand[-1].value.constant;
    return give_number(operand, (int64_t)get_number(coding, slot) + 1 - lowest * slot->argument);
}

const char *arm_put_half(Coding *coding, const Slot *slot, const Operand *operand)
{
    (void)slot;
    unsigned place = operand->detail & IS_UPPER_HALF   ? ARM_PLACE_UPPER_HALF
                     : operand->detail & IS_LOWER_HALF ? ARM_PLACE_LOWER_HALF
                                                       : ARM_PLACE_HALF;
    return arm_put_place(coding, place, operand);
}

const char *arm_get_half(Coding *coding, const Slot *slot, Operand *operand)
{
    operand->detail = slot->classes & CLASS(LITERAL) ? IS_LITERAL : 0;
    return give_number(operand, get_number(coding, slot));
}

/* It is its own inverse. */
static uint32_t swap_constant(const Slot *slot, uint32_t value)
{
    return slot->argument == CONSTANT_INVERTED  ? ~value
           : slot->argument == CONSTANT_NEGATED ? 0 - value
                                                : value;
}

const char *arm_put_constant(Coding *coding, const Slot *slot, const Operand *operand)
{
    if (operand->value.term && !slot->argument && is_plain(operand))
        return arm_put_place(coding, ARM_PLACE_CONSTANT, operand);
    bool in_thumb = is_thumb(coding->mode);
    uint32_t value = swap_constant(slot, (uint32_t)operand->value.constant);
    uint32_t bits;
    if (!is_plain(operand) || !is_between(operand, -(int64_t)UINT32_MAX, UINT32_MAX) ||
        !arm_pack_constant(value, in_thumb, &bits) || (in_thumb && operand->detail & IS_ROTATED))
        return "is not a constant that one instruction can hold";
    if (operand->detail & IS_ROTATED)
        bits = (uint32_t)operand->scale << ROTATION_SHIFT |
               rotate_right(value, WORD_BITS - operand->scale);
    put_field(coding, slot, 0, bits);
    return NULL;
}

const char *arm_get_constant(Coding *coding, const Slot *slot, Operand *operand)
{
    static const uint32_t repeats[THUMB_REPEATED] = {1, 0x00010001, 0x01000100, 0x01010101};
    bool in_thumb = is_thumb(coding->mode);
    uint32_t bits = get_number(coding, slot);
    uint32_t byte = bits & UINT8_MAX;
    unsigned top = bits >> 8;
    uint32_t value = !in_thumb              ? rotate_right(byte, 2 * top)
                     : top < THUMB_REPEATED ? byte * repeats[top]
                                            : rotate_right(byte | 0x80, bits >> ROTATION_SHIFT);
    uint32_t usual;
    operand->detail = slot->classes & CLASS(LITERAL) ? IS_LITERAL : 0;
    if (arm_pack_constant(value, in_thumb, &usual) && usual != bits) {
        operand->detail |= IS_ROTATED;
        operand->scale = (uint8_t)(2 * top);
    }
    return give_number(operand, swap_constant(slot, value));
}

const char *arm_put_label(Coding *coding, const Slot *slot, const Operand *operand)
{
    return is_plain(operand) ? arm_put_place(coding, slot->place, operand)
                             : "cannot have a relocation operator";
}

/* What is no branch decodes as another form, with pc for its base. */
const char *arm_get_label(Coding *coding, const Slot *slot, Operand *operand)
{
    if (!slot->fields[0])
        return "is not decoded";
    operand->kind = OPERAND_TARGET;
    operand->value.constant = arm_branch_distance(coding, slot->place);
    return NULL;
}

/* The condition and mask of an `it` are the state that it starts. */
static unsigned block_state(const Form *form, Condition condition)
{
    Mode mode = {0};
    arm_open_block(&mode, form, condition);
    return mode.state;
}

const char *arm_put_if_then(Coding *coding, const Slot *slot, const Operand *operand)
{
    Condition condition = (Condition)operand->value.constant;
    if (condition == CONDITION_NV ||
        (condition == CONDITION_AL && count_bits(coding->form->element) > 1))
        return "leads to a condition that never holds";
    put_number(coding, slot, block_state(coding->form, condition));
    return NULL;
}

static const char *give_keyword(Operand *operand, unsigned class, uint32_t value)
{
    operand->kind = OPERAND_KEYWORD;
    operand->detail = (uint16_t)class;
    operand->value.constant = value;
    return NULL;
}

const char *arm_get_if_then(Coding *coding, const Slot *slot, Operand *operand)
{
    Condition condition = (Condition)get_field(coding, slot, 0);
    return block_state(coding->form, condition) == get_number(coding, slot)
               ? give_keyword(operand, ARM_CLASS_CONDITION, condition)
               : "has another mask";
}

/* With no field, only the keyword whose number is the argument will do. */
const char *arm_put_keyword(Coding *coding, const Slot *slot, const Operand *operand)
{
    if (operand->kind == OPERAND_IMMEDIATE)
        return arm_put_unsigned(coding, slot->fields[0], 1, operand);
    if (operand->detail == ARM_CLASS_MASKS && operand->value.constant & MASKS_ABORTS &&
        !has_feature(&coding->mode->features, ARM_FEATURE_APPLICATION))
        return "can only have 'i' and 'f' on a microcontroller";
    if (!slot->fields[0])
        return operand->value.constant == slot->argument ? NULL : "must be fpscr";
    put_number(coding, slot, (uint64_t)operand->value.constant);
    return NULL;
}

const char *arm_get_keyword(Coding *coding, const Slot *slot, Operand *operand)
{
    unsigned class = bit_length(slot->classes) - 1;
    uint32_t value = slot->fields[0] ? get_number(coding, slot) : (uint32_t)slot->argument;
    /* The options that end in `ld` are newer than their numbers. */
    bool is_too_new =
        class == ARM_CLASS_OPTION && (value % 4 == 1 || coding->form->mnemonic == ARM_MNEMONIC_ISB);
    if (!is_too_new &&
        table_keyword_name(&arm_table, (Keyword){value, (uint8_t)(class - ARM_CLASS_OPTION)}))
        return give_keyword(operand, class, value);
    return slot->classes & CLASS(IMM) ? give_number(operand, value) : "has no name";
}

/* With an argument the register is read, and so has no fields. */
const char *arm_put_status(Coding *coding, const Slot *slot, const Operand *operand)
{
    uint64_t number = (uint64_t)operand->value.constant;
    if (!has_feature(&coding->mode->features, ARM_FEATURE_APPLICATION) &&
        number & ~(uint64_t)(STATUS_FLAGS | STATUS_GE))
        return "does not exist on a microcontroller";
    if (number & STATUS_GE && !has_feature(&coding->mode->features, ARM_FEATURE_DSP))
        return "needs the dsp extension";
    if (slot->argument && number != STATUS_FLAGS &&
        number % STATUS_SAVED != (STATUS_FLAGS | STATUS_CONTROL))
        return "must be apsr, cpsr or spsr";
    put_number(coding, slot, slot->argument ? number / STATUS_SAVED : number);
    return NULL;
}

const char *arm_get_status(Coding *coding, const Slot *slot, Operand *operand)
{
    uint32_t number = get_number(coding, slot);
    if (slot->argument)
        number = number ? STATUS_SAVED | STATUS_FLAGS | STATUS_CONTROL : STATUS_FLAGS;
    return number % STATUS_SAVED ? give_keyword(operand, ARM_CLASS_STATUS, number) : "has no field";
}
