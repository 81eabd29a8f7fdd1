/* The effects that depend on which system register or operation an instruction names. */
#include "isa/aarch64/keywords.h"
#include "isa/aarch64/usage.h"
#include "isa/conditions.h"

enum {
    REGISTER_OP1_SHIFT = 11,
    OPERATION_OP1_SHIFT = 7,
    USER_OP1 = 3,
    CACHE_CRN = 7,
    /* Every register here, with a name yet or not, identifies the processor. */
    IDENTIFICATION = REGISTER(3, 0, 0, 0, 0),
    IDENTIFICATION_COUNT = REGISTER(0, 0, 0, 8, 0),
    FLAGS_LANE = 3,        /* nzcv is bits 31 to 28 */
    IRQ_AND_FIQ_MASKS = 3, /* in the operand of daifset and daifclr */
};

static void check_privilege(Effects *effects, int64_t op1)
{
    if (op1 % 8 != USER_OP1)
        effects->traits |= TRAIT_PRIVILEGED;
}

static unsigned register_traits(const Usage *usage, const Operand *name)
{
    uint64_t number = (uint64_t)name->value.constant;
    check_privilege(usage->effects, name->value.constant >> REGISTER_OP1_SHIFT);
    if (name->is_hole)
        return 0;
    if (number - IDENTIFICATION < IDENTIFICATION_COUNT)
        return STABLE;
    unsigned traits = aarch64_keyword_numbered(CLASS(SYSTEM_REGISTER), name->value.constant,
                                               wrong_direction(usage->instruction))
                          .traits;
    if (traits & FLOAT)
        usage->effects->traits |= TRAIT_FLOAT_ENVIRONMENT;
    return traits;
}

static void use_all_flags(Effects *effects, unsigned access)
{
    effects_use(effects, flags_register(), low_bits(ARITHMETIC_FLAG_COUNT), access);
}

static void read_system_register(const Usage *usage)
{
    Effects *effects = usage->effects;
    unsigned traits = register_traits(usage, &usage->instruction->operands[1]);
    if (traits & FLAGS) {
        use_all_flags(effects, ACCESS_READ);
        effects_pack(effects, part(usage->destination->slice, FLAGS_LANE, 1),
                     register_slice(flags_register()));
    } else if (!(traits & STABLE)) {
        effects->traits |= TRAIT_VARYING;
    }
    if (traits & RANDOM)
        use_all_flags(effects, ACCESS_WRITE);
    if (traits & CONSUMED)
        effects->traits |= TRAIT_SIDE_EFFECT;
}

static void write_system_register(const Usage *usage)
{
    Effects *effects = usage->effects;
    unsigned traits = register_traits(usage, usage->instruction->operands);
    if (traits & FLAGS) {
        use_all_flags(effects, ACCESS_WRITE);
        read_only(usage->sources[0], BIT(FLAGS_LANE));
        effects_unpack(effects, register_slice(flags_register()),
                       part(usage->sources[0]->slice, FLAGS_LANE, 1));
        return;
    }
    effects->traits |= TRAIT_SIDE_EFFECT | (traits & INTERRUPTS ? TRAIT_MASKS_INTERRUPTS : 0);
}

/* `dc zva` clears the aligned block around its address, whose size the processor decides. */
static void run_operation(const Usage *usage)
{
    const Operand *operands = usage->instruction->operands;
    int64_t number = operands[0].value.constant;
    bool is_on_cache = usage->form->mnemonic == AARCH64_MNEMONIC_DC;
    if (usage->form->mnemonic == AARCH64_MNEMONIC_SYS) {
        is_on_cache = operands[1].value.constant == CACHE_CRN;
        number = number << OPERATION_OP1_SHIFT | operands[2].value.constant << 3 |
                 operands[3].value.constant;
    }
    check_privilege(usage->effects, number >> OPERATION_OP1_SHIFT);
    if (!is_on_cache || !(aarch64_keyword_numbered(CLASS(DC), number, 0).traits & ZEROES))
        return;
    Use *pointer = usage->sources[usage->source_count - 1];
    pointer->access |= ACCESS_CONTROL;
    MemoryUse use = {{pointer->slice.reg, .scale = 1, .is_inexact = true}, .writes = true};
    PUSH(usage->effects->arena, &usage->effects->memory, use);
}

/* rmif: each flag that the mask picks comes from a bit of the rotated register. */
static void insert_flags(const Usage *usage)
{
    Slice rotation = usage->sources[1]->slice;
    Slice mask = usage->sources[2]->slice;
    if (!rotation.kind || !mask.kind) {
        use_all_flags(usage->effects, ACCESS_WRITE | ACCESS_OPTIONAL_WRITE);
        return;
    }
    Lanes flags = 0;
    Lanes lanes = 0;
    EACH_BIT (bit, (uint64_t)mask.constant) {
        flags |= BIT(FLAG_OVERFLOW - bit);
        lanes |= BIT(((uint64_t)rotation.constant + bit) % 64 / 8);
    }
    read_only(usage->sources[0], lanes);
    effects_use(usage->effects, flags_register(), flags, ACCESS_WRITE);
}

bool aarch64_add_system_operation(Usage *usage)
{
    switch (usage->form->operation) {
    case AARCH64_OPERATION_READ_SYSTEM:
        read_system_register(usage);
        return true;
    case AARCH64_OPERATION_WRITE_SYSTEM:
        write_system_register(usage);
        return true;
    case AARCH64_OPERATION_MASK_INTERRUPTS:
        if (usage->sources[0]->slice.constant & IRQ_AND_FIQ_MASKS)
            usage->effects->traits |= TRAIT_MASKS_INTERRUPTS;
        return true;
    case AARCH64_OPERATION_SYSTEM:
        run_operation(usage);
        return true;
    case AARCH64_OPERATION_INSERT_FLAGS:
        insert_flags(usage);
        return true;
    default:
        return false;
    }
}
