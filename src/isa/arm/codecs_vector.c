/* Codecs for floating-point and vector registers, their lanes and their lists. A register has two
 * fields, of one bit and of four: the top bit of a d register's number, and the bottom bit of an s
 * register's. */
#include "isa/arm/codecs.h"

enum {
    VIEW_COUNT = 32, /* of s registers, and at most of d registers */
    LONGEST_RUN = 16,
    LONGEST_TABLE = 4,
};

#define WRONG_LIST "is not a list that the instruction takes"

static const char *check_exists(const Coding *coding, unsigned number)
{
    return number < ARM_REGISTER_COUNT / 2 || has_feature(&coding->mode->features, ARM_FEATURE_D32)
               ? NULL
               : "must be below d16 on this floating-point unit";
}

/* `first` is the first of the register's two fields. */
static const char *put_view(Coding *coding, const Slot *slot, size_t first, Register reg)
{
    unsigned start = reg.number * ARM_Q_SIZE + reg.offset;
    unsigned whole = start / ARM_D_SIZE;
    bool is_single = reg.size == ARM_WORD;
    put_field(coding, slot, first, is_single ? start / ARM_WORD % 2 : whole >> 4);
    put_field(coding, slot, first + 1, whole);
    return is_single && own_number(reg) >= VIEW_COUNT ? "has no name as an s register"
                                                      : check_exists(coding, reg.number);
}

static const char *get_view(const Coding *coding, const Slot *slot, size_t first, unsigned size,
                            Operand *operand)
{
    unsigned bit = get_field(coding, slot, first);
    unsigned rest = get_field(coding, slot, first + 1);
    unsigned number = size == ARM_WORD ? rest << 1 | bit : bit << 4 | rest;
    if (size == ARM_Q_SIZE && number % 2)
        return "is odd";
    const Register model = {ARM_VECTOR, .size = (uint8_t)size};
    return give_register(operand, view_like(model, size == ARM_Q_SIZE ? number / 2 : number));
}

const char *arm_put_vector(Coding *coding, const Slot *slot, const Operand *operand)
{
    return put_view(coding, slot, 0, operand->reg);
}

const char *arm_get_vector(Coding *coding, const Slot *slot, Operand *operand)
{
    return get_view(coding, slot, 0, slot->width, operand);
}

static const char *check_size(const Coding *coding, const Operand *operand)
{
    return operand->reg.size == coding->instruction->operands[0].reg.size
               ? NULL
               : "must be as wide as the first";
}

const char *arm_put_either(Coding *coding, const Slot *slot, const Operand *operand)
{
    put_field(coding, slot, 0, operand->reg.size == ARM_Q_SIZE);
    const char *objection = put_view(coding, slot, 1, operand->reg);
    return objection ? objection : check_size(coding, operand);
}

const char *arm_get_either(Coding *coding, const Slot *slot, Operand *operand)
{
    return get_view(coding, slot, 1, ARM_D_SIZE << get_field(coding, slot, 0), operand);
}

const char *arm_put_both(Coding *coding, const Slot *slot, const Operand *operand)
{
    put_view(coding, slot, 0, operand->reg);
    const char *objection = put_view(coding, slot, 2, operand->reg);
    return objection ? objection : check_size(coding, operand);
}

const char *arm_get_both(Coding *coding, const Slot *slot, Operand *operand)
{
    return get_view(coding, slot, 0, coding->instruction->operands[0].reg.size, operand);
}

static const char *check_lane(const Coding *coding, const Operand *operand)
{
    return operand->scale * element_bytes(coding->form) < ARM_D_SIZE ? NULL : "has no such lane";
}

const char *arm_put_lane(Coding *coding, const Slot *slot, const Operand *operand)
{
    put_field(coding, slot, 2, operand->scale);
    const char *objection = put_view(coding, slot, 0, operand->reg);
    return objection ? objection : check_lane(coding, operand);
}

const char *arm_get_lane(Coding *coding, const Slot *slot, Operand *operand)
{
    operand->detail = HAS_LANE;
    operand->scale = (uint8_t)get_field(coding, slot, 2);
    return get_view(coding, slot, 0, ARM_D_SIZE, operand);
}

/* A multiplier's lane takes the top of its register's five bits. */
static unsigned factor_bits(const Form *form)
{
    return 2 + element_order(form);
}

const char *arm_put_factor(Coding *coding, const Slot *slot, const Operand *operand)
{
    unsigned bits = factor_bits(coding->form);
    if (own_number(operand->reg) >> bits)
        return element_bytes(coding->form) == ARM_WORD ? "must be below d16" : "must be below d8";
    put_number(coding, slot, (unsigned)operand->scale << bits | own_number(operand->reg));
    return check_lane(coding, operand);
}

const char *arm_get_factor(Coding *coding, const Slot *slot, Operand *operand)
{
    unsigned bits = factor_bits(coding->form);
    uint32_t number = get_number(coding, slot);
    operand->detail = HAS_LANE;
    operand->scale = (uint8_t)(number >> bits);
    return give_register(operand, view_like((Register){ARM_VECTOR, .size = ARM_D_SIZE},
                                            number & (unsigned)low_bits(bits)));
}

static uint64_t spaced_run(unsigned first, unsigned count, bool is_spaced)
{
    const uint64_t every_other = 0x5555555555555555;
    return (is_spaced ? every_other & low_bits(2 * count) : low_bits(count)) << first;
}

static bool is_run(const Operand *list, unsigned count, bool is_spaced)
{
    return members_of(list) == spaced_run(own_number(list->reg), count, is_spaced);
}

static const char *put_list(Coding *coding, const Slot *slot, const Operand *list)
{
    const char *objection = put_view(coding, slot, 0, list->reg);
    Register last = view_like(list->reg, bit_length(members_of(list)) - 1);
    if (list->detail & IS_USER)
        return "cannot have '^'";
    return objection ? objection : check_exists(coding, last.number);
}

static const char *get_list(const Coding *coding, const Slot *slot, unsigned count, bool is_spaced,
                            Operand *list)
{
    get_view(coding, slot, 0, slot->width ? slot->width : ARM_D_SIZE, list);
    if (!count || count > VIEW_COUNT)
        return WRONG_LIST;
    list->kind = OPERAND_LIST;
    list->value.constant = (int64_t)spaced_run(own_number(list->reg), count, is_spaced);
    return members_of(list) >> VIEW_COUNT ? WRONG_LIST : NULL;
}

/* The third field is the length, less the argument. */
const char *arm_put_run(Coding *coding, const Slot *slot, const Operand *operand)
{
    unsigned count = count_bits(members_of(operand));
    unsigned most = slot->argument            ? LONGEST_TABLE
                    : slot->width == ARM_WORD ? VIEW_COUNT
                                              : LONGEST_RUN;
    if (count > most || !is_run(operand, count, false))
        return WRONG_LIST;
    put_field(coding, slot, 2, count - (unsigned)slot->argument);
    return put_list(coding, slot, operand);
}

const char *arm_get_run(Coding *coding, const Slot *slot, Operand *operand)
{
    return get_list(coding, slot, get_field(coding, slot, 2) + (unsigned)slot->argument, false,
                    operand);
}

static unsigned structure_length(const Slot *slot)
{
    return (unsigned)(slot->argument < 0 ? -slot->argument : slot->argument);
}

const char *arm_put_structure(Coding *coding, const Slot *slot, const Operand *operand)
{
    return is_run(operand, structure_length(slot), slot->argument < 0)
               ? put_list(coding, slot, operand)
               : WRONG_LIST;
}

const char *arm_get_structure(Coding *coding, const Slot *slot, Operand *operand)
{
    return get_list(coding, slot, structure_length(slot), slot->argument < 0, operand);
}

/* The third field has the lane, and below it a bit for spacing, unless the elements are bytes. */
const char *arm_put_lanes(Coding *coding, const Slot *slot, const Operand *operand)
{
    unsigned order = element_order(coding->form);
    unsigned count = coding->form->element;
    bool is_spaced = !is_run(operand, count, false);
    if (is_spaced && (!order || !is_run(operand, count, true)))
        return WRONG_LIST;
    put_field(coding, slot, 2, ((unsigned)operand->scale << 1 | is_spaced) << order);
    const char *objection = put_list(coding, slot, operand);
    return objection ? objection : check_lane(coding, operand);
}

const char *arm_get_lanes(Coding *coding, const Slot *slot, Operand *operand)
{
    unsigned order = element_order(coding->form);
    unsigned bits = get_field(coding, slot, 2) >> order;
    operand->detail = HAS_LANE;
    operand->scale = (uint8_t)(bits >> 1);
    return get_list(coding, slot, coding->form->element, order && bits & 1, operand);
}

/* The third field is for spacing, or in vld1 for a second register. */
const char *arm_put_all_lanes(Coding *coding, const Slot *slot, const Operand *operand)
{
    unsigned count = coding->form->element;
    bool is_other = !is_run(operand, count, false);
    if (is_other && !(count == 1 ? is_run(operand, 2, false) : is_run(operand, count, true)))
        return WRONG_LIST;
    put_field(coding, slot, 2, is_other);
    return put_list(coding, slot, operand);
}

const char *arm_get_all_lanes(Coding *coding, const Slot *slot, Operand *operand)
{
    unsigned count = coding->form->element;
    bool is_other = get_field(coding, slot, 2);
    operand->detail = HAS_ALL_LANES;
    return count == 1 ? get_list(coding, slot, 1 + is_other, false, operand)
                      : get_list(coding, slot, count, is_other, operand);
}
