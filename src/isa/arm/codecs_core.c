/* Codecs for core registers: plain, shifted and in lists. Their classes have already told which
 * registers a form takes. */
#include "isa/arm/codecs.h"

enum {
    LOW_COUNT = 8,
    EXTRA_MEMBER = 8, /* the bit of a short list that stands for lr or pc */
};

static void give_write_back(const Slot *slot, bool is_set, Operand *operand)
{
    if (is_set || !(slot->classes & bit_run(ARM_CLASS_LOW, ARM_CLASS_PC + 1)))
        operand->detail = WRITES_BACK;
}

const char *arm_get_core(Coding *coding, const Slot *slot, Operand *operand)
{
    give_write_back(slot, get_field(coding, slot, 1), operand);
    return give_register(operand, core_register(get_field(coding, slot, 0)));
}

const char *arm_put_fixed(Coding *coding, const Slot *slot, const Operand *operand)
{
    put_field(coding, slot, 0, operand->detail == WRITES_BACK);
    return NULL;
}

const char *arm_get_fixed(Coding *coding, const Slot *slot, Operand *operand)
{
    give_write_back(slot, get_field(coding, slot, 0), operand);
    return give_register(operand, core_register(slot->number));
}

const char *arm_put_same(Coding *coding, const Slot *slot, const Operand *operand)
{
    (void)slot;
    return is_same_view(operand->reg, coding->instruction->operands[0].reg)
               ? NULL
               : "must be the same register as the first";
}

const char *arm_get_same(Coding *coding, const Slot *slot, Operand *operand)
{
    (void)slot;
    return give_register(operand, coding->instruction->operands[0].reg);
}

const char *arm_put_twice(Coding *coding, const Slot *slot, const Operand *operand)
{
    put_field(coding, slot, 0, operand->reg.number);
    put_field(coding, slot, 1, operand->reg.number);
    return NULL;
}

const char *arm_get_twice(Coding *coding, const Slot *slot, Operand *operand)
{
    unsigned number = get_field(coding, slot, 0);
    return number == get_field(coding, slot, 1) ? give_register(operand, core_register(number))
                                                : "differs between its two fields";
}

const char *arm_put_even(Coding *coding, const Slot *slot, const Operand *operand)
{
    return operand->reg.number % 2 ? "must be an even register"
                                   : arm_put_core(coding, slot, operand);
}

const char *arm_put_next(Coding *coding, const Slot *slot, const Operand *operand)
{
    (void)coding;
    (void)slot;
    return own_number(operand->reg) == own_number(operand[-1].reg) + 1
               ? NULL
               : "must be the register after the one before it";
}

const char *arm_get_next(Coding *coding, const Slot *slot, Operand *operand)
{
    (void)coding;
    (void)slot;
    Register next = view_like(operand[-1].reg, own_number(operand[-1].reg) + 1);
    return table_register_name(&arm_table, next) ? give_register(operand, next) : OUT_OF_RANGE;
}

/* Any shift by zero is `lsl #0`, since the other types use zero for 32 and for rrx. */
ShiftFields arm_pack_shift(const Operand *operand)
{
    Shift shift = shift_of(operand);
    if (shift == SHIFT_RRX)
        return (ShiftFields){SHIFT_ROR - 1, 0};
    return shift && operand->scale ? (ShiftFields){shift - 1, operand->scale % WORD_BITS}
                                   : (ShiftFields){0};
}

void arm_unpack_shift(ShiftFields fields, Operand *operand)
{
    Shift shift = (Shift)(fields.type + 1);
    operand->scale = (uint8_t)fields.distance;
    if (!fields.distance && (shift == SHIFT_LSR || shift == SHIFT_ASR))
        operand->scale = WORD_BITS;
    else if (!fields.distance)
        shift = shift == SHIFT_ROR ? SHIFT_RRX : SHIFT_NONE;
    operand->detail |= shift;
}

static bool takes_shift(const Slot *slot, Shift shift)
{
    return !shift || slot->argument >> (shift - 1) & 1;
}

static const char *put_shifted_register(Coding *coding, const Slot *slot, unsigned number)
{
    if (number >> field_bits(slot, 0))
        return "must be one of r0 to r7";
    if (number == ARM_PC && (is_thumb(coding->mode) || !(slot->classes & CLASS(PC))))
        return "cannot be pc";
    if (number == ARM_SP && is_thumb(coding->mode))
        return "cannot be sp";
    put_field(coding, slot, 0, number);
    return NULL;
}

/* The fields are the register, the distance and the type, which may have only its high bit. */
const char *arm_put_shifted(Coding *coding, const Slot *slot, const Operand *operand)
{
    if (shift_of(operand)) {
        ShiftFields fields = arm_pack_shift(operand);
        bool has_one_bit = field_bits(slot, 2) == 1;
        if (!takes_shift(slot, shift_of(operand)))
            return "cannot have that shift";
        if (!slot->fields[2] && fields.type != first_bit((uint64_t)slot->argument))
            return "cannot be shifted by 0";
        if (has_one_bit && is_thumb(coding->mode) && operand->scale == WORD_BITS)
            return "cannot be shifted by 32";
        put_field(coding, slot, 1, fields.distance);
        put_field(coding, slot, 2, fields.type >> has_one_bit);
    }
    return put_shifted_register(coding, slot, operand->reg.number);
}

const char *arm_get_shifted(Coding *coding, const Slot *slot, Operand *operand)
{
    unsigned type = slot->fields[2] ? get_field(coding, slot, 2) << (field_bits(slot, 2) == 1)
                                    : first_bit((uint64_t)slot->argument);
    arm_unpack_shift((ShiftFields){type, get_field(coding, slot, 1)}, operand);
    return give_register(operand, core_register(get_field(coding, slot, 0)));
}

const char *arm_put_rotated(Coding *coding, const Slot *slot, const Operand *operand)
{
    if (shift_of(operand) && (shift_of(operand) != SHIFT_ROR || operand->scale % 8))
        return "can only be rotated by 0, 8, 16 or 24";
    put_field(coding, slot, 1, operand->scale / 8);
    return put_shifted_register(coding, slot, operand->reg.number);
}

const char *arm_get_rotated(Coding *coding, const Slot *slot, Operand *operand)
{
    operand->scale = (uint8_t)(8 * get_field(coding, slot, 1));
    operand->detail = operand->scale ? SHIFT_ROR : SHIFT_NONE;
    return give_register(operand, core_register(get_field(coding, slot, 0)));
}

/* With no field for the type, the register that is shifted is the destination. */
const char *arm_put_by_register(Coding *coding, const Slot *slot, const Operand *operand)
{
    Register count = operand->index;
    if (!takes_shift(slot, shift_of(operand)) || count.file != ARM_CORE || count.number == ARM_PC ||
        (count.number == ARM_SP && is_thumb(coding->mode)) || count.number >> field_bits(slot, 1))
        return "cannot have that shift";
    put_field(coding, slot, 1, count.number);
    put_field(coding, slot, 2, shift_of(operand) - 1);
    return slot->fields[2] ? put_shifted_register(coding, slot, operand->reg.number)
                           : arm_put_same(coding, slot, operand);
}

const char *arm_get_by_register(Coding *coding, const Slot *slot, Operand *operand)
{
    operand->index = core_register(get_field(coding, slot, 1));
    operand->detail = (uint16_t)(1 + (slot->fields[2] ? get_field(coding, slot, 2)
                                                      : first_bit((uint64_t)slot->argument)));
    return give_register(operand, core_register(get_field(coding, slot, 0)));
}

static const char *check_wide_list(const Slot *slot, uint64_t members)
{
    bool has_pc = members & BIT(ARM_PC);
    if (members & BIT(ARM_SP) || (has_pc && !(slot->access & ACCESS_WRITE)))
        return has_pc ? "cannot hold sp or pc" : "cannot hold sp";
    if (has_pc && members & BIT(ARM_LR))
        return "cannot hold both lr and pc";
    return count_bits(members) < 2 ? "must hold two registers or more" : NULL;
}

const char *arm_put_core_list(Coding *coding, const Slot *slot, const Operand *operand)
{
    uint64_t members = members_of(operand);
    if (operand->detail & IS_USER && !slot->fields[1])
        return "cannot have '^'";
    put_field(coding, slot, 1, (operand->detail & IS_USER) != 0);
    if (is_narrow(coding->form)) {
        uint64_t extra = slot->argument ? members & BIT(slot->argument) : 0;
        if ((members ^ extra) >> LOW_COUNT)
            return "can hold only r0 to r7";
        members = (members ^ extra) | (extra ? BIT(EXTRA_MEMBER) : 0);
    } else if (is_thumb(coding->mode) && check_wide_list(slot, members)) {
        return check_wide_list(slot, members);
    }
    put_field(coding, slot, 0, members);
    return NULL;
}

static const char *give_list(Operand *operand, uint64_t members)
{
    operand->kind = OPERAND_LIST;
    operand->reg = core_register(first_bit(members));
    operand->value.constant = (int64_t)members;
    return members ? NULL : "is empty";
}

const char *arm_get_core_list(Coding *coding, const Slot *slot, Operand *operand)
{
    uint64_t members = get_field(coding, slot, 0);
    if (is_narrow(coding->form) && members & BIT(EXTRA_MEMBER))
        members ^= BIT(EXTRA_MEMBER) | BIT(slot->argument);
    operand->detail = get_field(coding, slot, 1) ? IS_USER : 0;
    return give_list(operand, members);
}

/* The short ldm writes its base back exactly when it does not load it. */
const char *arm_put_base_list(Coding *coding, const Slot *slot, const Operand *operand)
{
    uint64_t members = members_of(operand);
    if (operand->detail || members >> LOW_COUNT)
        return "can hold only r0 to r7";
    if ((int)(members >> operand[-1].reg.number & 1) != slot->argument)
        return "must hold the base exactly when that has no '!'";
    put_field(coding, slot, 0, members);
    return NULL;
}

const char *arm_put_one(Coding *coding, const Slot *slot, const Operand *operand)
{
    uint64_t members = members_of(operand);
    unsigned number = first_bit(members);
    if (operand->detail || members != BIT(number) || number >> field_bits(slot, 0) ||
        number == ARM_SP ||
        (number == ARM_PC && is_thumb(coding->mode) && !(slot->access & ACCESS_WRITE)))
        return "cannot hold these registers";
    put_field(coding, slot, 0, number);
    return NULL;
}

const char *arm_get_one(Coding *coding, const Slot *slot, Operand *operand)
{
    return give_list(operand, BIT(get_field(coding, slot, 0)));
}
