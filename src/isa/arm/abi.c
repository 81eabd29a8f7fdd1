/* AAPCS, with floating-point values in core registers or in their own. */
#include "isa/abi_rules.h"
#include "isa/arm/convention.h"

enum {
    STACK_ALIGNMENT = 8,
    SINGLES_IN_Q = ARM_Q_SIZE / ARM_WORD,
    SINGLE_ARGUMENTS = ARM_ARGUMENT_COUNT * SINGLES_IN_Q,
};

static bool is_hard_float(const Abi *abi)
{
    return abi->target.options & ARM_OPTION_FLOAT_ARGUMENTS;
}

/* A microcontroller saves just what a caller would, so its handlers are ordinary functions. */
static const char *describe(Arena *arena, Abi *abi)
{
    const Target *target = &abi->target;
    abi->name = is_hard_float(abi) ? "hard-float AAPCS" : "soft-float AAPCS";
    abi->call_alignment = STACK_ALIGNMENT;
    abi->link = abi->target.link;
    abi->returned.numbers[ARM_CORE] = low_bits(ARM_ARGUMENT_COUNT);
    abi->returned.numbers[ARM_VECTOR] = is_hard_float(abi) ? low_bits(ARM_ARGUMENT_COUNT) : 0;
    if (abi->kind == ABI_INTERRUPT &&
        !has_feature(&target->mode.features, ARM_FEATURE_MICROCONTROLLER)) {
        abi->exception_return = "subs pc, lr, #4";
        preserve_everything(arena, abi);
        return NULL;
    }
    preserve_registers(arena, abi, ARM_CORE, target->preserved.numbers[ARM_CORE], ARM_WORD);
    EACH_BIT (number, target->preserved.numbers[ARM_VECTOR])
        for (unsigned offset = 0; offset < ARM_Q_SIZE; offset += ARM_D_SIZE)
            PUSH(arena, &abi->preserved,
                 (Register){ARM_VECTOR, (uint8_t)number, (uint8_t)offset, .size = ARM_D_SIZE});
    return target->system == SYSTEM_DARWIN ? "inlay does not know Apple's 32-bit convention" : NULL;
}

static bool uses_vectors(const Abi *abi, CType type)
{
    return is_hard_float(abi) && !is_scalar_integer(type);
}

static bool is_supported(const Abi *abi, CType type)
{
    if (type.class == TYPE_VECTOR)
        return type.size == ARM_D_SIZE || (type.size == ARM_Q_SIZE && is_hard_float(abi));
    return type.size <= ARM_D_SIZE && (type.class != TYPE_FLOAT || type.size >= ARM_WORD);
}

static Passing in_core(const Abi *abi, unsigned number, CType type)
{
    return type.size > ARM_WORD ? pass_in_pair(abi, number, number + 1)
                                : pass_in_register(ARM_CORE, number, ARM_WORD, 0);
}

static Passing from_single(unsigned single, CType type)
{
    Passing passing = pass_in_register(ARM_VECTOR, single / SINGLES_IN_Q, type.size, 0);
    passing.registers[0].offset = (uint8_t)(single % SINGLES_IN_Q * ARM_WORD);
    passing.defined = register_lanes(passing.registers[0]);
    return passing;
}

/* A value fills the lowest gap that fits it, until one has gone on the stack. */
static bool take_vector(Allocation *allocation, CType type, Passing *passing)
{
    unsigned count = (unsigned)type.size / ARM_WORD;
    for (unsigned single = 0; single < SINGLE_ARGUMENTS; single += count) {
        if (allocation->floating & bit_run(single, count))
            continue;
        allocation->floating |= (unsigned)bit_run(single, count);
        *passing = from_single(single, type);
        return true;
    }
    allocation->floating = (unsigned)low_bits(SINGLE_ARGUMENTS);
    return false;
}

static bool take_core(Allocation *allocation, CType type, Passing *passing)
{
    unsigned count = type.size > ARM_WORD ? 2 : 1;
    unsigned first = allocation->general + allocation->general % count;
    allocation->general = first + count;
    *passing = in_core(allocation->abi, first, type);
    return allocation->general <= ARM_ARGUMENT_COUNT;
}

static bool pass(Allocation *allocation, CType type, Passing *passing)
{
    Abi *abi = allocation->abi;
    if (!is_supported(abi, type))
        return false;
    if (!(uses_vectors(abi, type) ? take_vector : take_core)(allocation, type, passing))
        *passing = pass_on_stack(abi, type.size, type.size > ARM_WORD ? STACK_ALIGNMENT : ARM_WORD,
                                 ARM_WORD);
    return true;
}

static bool pass_result(const Abi *abi, CType type, Passing *passing)
{
    *passing = uses_vectors(abi, type) ? from_single(0, type) : in_core(abi, 0, type);
    return is_supported(abi, type);
}

/* Writing pc restores the saved status too, if it is done with `s` or with `^`. */
static Purpose purpose(const Abi *abi, const Instruction *instruction)
{
    bool restores_status = instruction->modifiers & SETS_FLAGS;
    for (size_t i = 0; i < instruction->operand_count; i++)
        restores_status |= instruction->operands[i].kind == OPERAND_LIST &&
                           instruction->operands[i].detail & IS_USER;
    if (is_one_of(abi, instruction, "eret rfe") ||
        (restores_status && arm_writes_pc(instruction->form, instruction)))
        return PURPOSE_EXCEPTION_RETURN;
    return is_one_of(abi, instruction, "srs")        ? PURPOSE_SWITCHES_STACK
           : is_one_of(abi, instruction, "bkpt hlt") ? PURPOSE_TRAP
                                                     : PURPOSE_NONE;
}

static bool is_helper(Text name, Register *result)
{
    if (!text_is(name, "__aeabi_read_tp"))
        return false;
    *result = core_register(0);
    return true;
}

const Conventions arm_conventions = {
    .describe = describe,
    .pass = pass,
    .pass_result = pass_result,
    .purpose = purpose,
    .is_helper = is_helper,
};
