/* The effects that depend on which status, special or coprocessor register an instruction names. */
#include "isa/arm/usage.h"

enum {
    SPECIAL_LAST_STATUS = 3, /* xpsr; those up to it hold the flags */
    SPECIAL_MSP = 8,
    SPECIAL_PRIMASK = 16,
    SPECIAL_FAULTMASK = 19,
    FLOAT_EXCEPTIONS = 8, /* fpexc; those before it, but for fpscr, only identify the unit */
    FLAGS_LANE = 3,       /* of the status, with n, z, c, v and q */
    GE_LANE = 2,
    SYSTEM_CONTROL = 15,
    ANY = UINT8_MAX,
};

/* A register of the system control coprocessor. */
typedef struct Selector {
    uint8_t first_option;
    uint8_t primary;
    uint8_t secondary;
    uint8_t second_option;
} Selector;

static const Selector constant_registers[] = {
    {0, 0, ANY, ANY},                               /* identification */
    {1, 0, 0, 1},                                   /* the levels of cache */
    {1, 0, 0, 7},                                   /* auxiliary identification */
    {0, 13, 0, 2},    {0, 13, 0, 3}, {0, 13, 0, 4}, /* thread pointers */
    {0, 14, 0, 0},                                  /* the timer's frequency */
};

/* isb, dsb and dmb, as ARMv6 has them. */
static const Selector barriers[] = {{0, 7, 5, 4}, {0, 7, 10, 4}, {0, 7, 10, 5}};

static bool is_among(const Usage *usage, const Selector *selectors, size_t count)
{
    const Operand *operands = usage->operands;
    bool has_second = usage->form->operand_count == MAX_OPERANDS;
    int64_t second = has_second ? operands[MAX_OPERANDS - 1].value.constant : 0;
    for (const Selector *next = selectors; next < selectors + count; next++)
        if (operands[0].value.constant == SYSTEM_CONTROL &&
            operands[1].value.constant == next->first_option &&
            operands[3].value.constant == next->primary &&
            (next->secondary == ANY ||
             (operands[4].value.constant == next->secondary && second == next->second_option)))
            return true;
    return false;
}

static void use_flags(const Usage *usage, Lanes lanes, unsigned access)
{
    effects_use(usage->effects, flag_slice(0, ARM_FLAG_COUNT).reg, lanes, access);
}

static void save_flags(const Usage *usage)
{
    Slice to = usage->slices[0];
    effects_pack(usage->effects, part_of(to, FLAGS_LANE, 1), flag_slice(0, ARM_FLAG_GE));
    effects_pack(usage->effects, part_of(to, GE_LANE, 1), flag_slice(ARM_FLAG_GE, 1));
}

static void restore_flags(const Usage *usage, Slice flags, unsigned lane)
{
    use_flags(usage, slice_lanes(flags), ACCESS_WRITE);
    effects_unpack(usage->effects, flags, part_of(usage->slices[1], lane, 1));
}

static unsigned read_special(const Usage *usage)
{
    const Operand *name = &usage->operands[1];
    int64_t number = name->value.constant;
    if (name->detail == ARM_CLASS_STATUS) {
        if (!(number & STATUS_SAVED))
            save_flags(usage);
        return TRAIT_VARYING | (number & STATUS_SAVED ? TRAIT_PRIVILEGED : 0);
    }
    if (name->detail == ARM_CLASS_SPECIAL) {
        if (number <= SPECIAL_LAST_STATUS) {
            use_flags(usage, low_bits(ARM_FLAG_FLOAT), ACCESS_READ | ACCESS_OPTIONAL_READ);
            save_flags(usage);
        }
        return TRAIT_VARYING | (number >= SPECIAL_MSP ? TRAIT_PRIVILEGED : 0);
    }
    if (number == FLOAT_STATUS)
        return TRAIT_VARYING | TRAIT_FLOAT_ENVIRONMENT;
    return TRAIT_PRIVILEGED | (number >= FLOAT_EXCEPTIONS ? TRAIT_VARYING : 0);
}

static unsigned write_special(const Usage *usage)
{
    const Operand *name = usage->operands;
    int64_t number = name->value.constant;
    if (name->detail == ARM_CLASS_FLOAT_SYSTEM)
        return TRAIT_SIDE_EFFECT |
               (number == FLOAT_STATUS ? TRAIT_FLOAT_ENVIRONMENT : TRAIT_PRIVILEGED);
    if (name->detail == ARM_CLASS_SPECIAL && number > SPECIAL_LAST_STATUS) {
        bool is_mask = number >= SPECIAL_PRIMASK && number <= SPECIAL_FAULTMASK;
        return TRAIT_SIDE_EFFECT | TRAIT_PRIVILEGED | (is_mask ? TRAIT_MASKS_INTERRUPTS : 0);
    }
    int64_t fields = name->detail == ARM_CLASS_SPECIAL ? STATUS_FLAGS : number;
    if (fields & STATUS_FLAGS && !(fields & STATUS_SAVED))
        restore_flags(usage, flag_slice(0, ARM_FLAG_GE), FLAGS_LANE);
    if (fields & STATUS_GE && !(fields & STATUS_SAVED))
        restore_flags(usage, flag_slice(ARM_FLAG_GE, 1), GE_LANE);
    bool sets_mode = fields & STATUS_CONTROL && !(fields & STATUS_SAVED);
    return (fields & ~(STATUS_FLAGS | STATUS_GE) ? TRAIT_SIDE_EFFECT | TRAIT_PRIVILEGED : 0) |
           (sets_mode ? TRAIT_SWITCHES_BANK : 0);
}

/* The value that a barrier is given does not matter. */
static unsigned write_coprocessor(const Usage *usage)
{
    if (!is_among(usage, barriers, COUNT_OF(barriers)))
        return TRAIT_SIDE_EFFECT | TRAIT_PRIVILEGED;
    EACH (RegisterUse, read, usage->effects->reads)
        read->is_optional = true;
    return TRAIT_FENCE | TRAIT_SIDE_EFFECT;
}

void arm_add_system_effects(const Usage *usage)
{
    unsigned *traits = &usage->effects->traits;
    switch (usage->form->operation) {
    case ARM_OPERATION_READ_SPECIAL:
        *traits |= read_special(usage);
        break;
    case ARM_OPERATION_WRITE_SPECIAL:
        *traits |= write_special(usage);
        break;
    case ARM_OPERATION_READ_COPROCESSOR:
        *traits |= TRAIT_PRIVILEGED;
        *traits |=
            is_among(usage, constant_registers, COUNT_OF(constant_registers)) ? 0 : TRAIT_VARYING;
        break;
    case ARM_OPERATION_WRITE_COPROCESSOR:
        *traits |= write_coprocessor(usage);
        break;
    default:
        break;
    }
}
