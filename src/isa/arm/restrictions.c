/* Combinations of registers that the architecture forbids, or leaves unpredictable. */
#include "isa/arm/match.h"

/* The core registers that an operand names, other than in an address. */
static inline uint64_t core_numbers(const Operand *operand)
{
    if (operand->reg.file != ARM_CORE || operand->kind == OPERAND_MEMORY)
        return 0;
    return operand->kind == OPERAND_LIST ? members_of(operand) : BIT(operand->reg.number);
}

bool arm_writes_pc(const Form *form, const Instruction *instruction)
{
    bool writes_pc = false;
    for (size_t i = 0; i < form->operand_count; i++)
        writes_pc |= slots_of(form)[i].access & ACCESS_WRITE &&
                     core_numbers(&instruction->operands[i]) & BIT(ARM_PC);
    return writes_pc;
}

const char *arm_check_registers(const Mode *mode, const Form *form, const Instruction *instruction)
{
    const Operand *operands = instruction->operands;
    for (size_t i = 1; form->traits & TRAIT_DISTINCT_REGISTERS && i < form->operand_count; i++)
        if (operands[i].reg.number == operands[0].reg.number)
            return "needs a status register that differs from the others";
    if (form->operation == ARM_OPERATION_SWAP &&
        (core_numbers(&operands[0]) | core_numbers(&operands[1])) >> operands[2].reg.number & 1)
        return "needs a base that differs from the other registers";
    if (form->mnemonic == ARM_MNEMONIC_LDR && operands[1].kind == OPERAND_MEMORY &&
        operands[0].reg.number == ARM_PC && operands[1].reg.number == ARM_PC &&
        operands[1].value.constant % ARM_WORD)
        return "can load pc only from a whole word";
    if (!is_thumb(mode))
        return NULL;
    bool is_sum = form->operation == ARM_OPERATION_ADD || form->operation == ARM_OPERATION_SUBTRACT;
    if (is_sum && !is_narrow(form) && operands[0].reg.number == ARM_SP &&
        operands[1].reg.number != ARM_SP)
        return "can write sp only from sp";
    const Operand *last = &operands[form->operand_count ? form->operand_count - 1 : 0];
    if (is_sum && operands[0].reg.number == ARM_SP && last->kind == OPERAND_REGISTER &&
        (shift_of(last) > SHIFT_LSL || last->scale > 3))
        return "can shift what it adds to sp only left, by up to 3";
    if (is_in_block(mode) && (mode->state & IT_MASK) != LAST_IN_BLOCK &&
        ((form->flow != FLOW_NEXT && form->flow < FLOW_SYSTEM_CALL) ||
         arm_writes_pc(form, instruction)))
        return "must be the last instruction of its IT block";
    return NULL;
}

static bool writes_twice(const Form *form, const Operand *operands)
{
    const Slot *slots = slots_of(form);
    for (size_t i = 1; i < form->operand_count; i++)
        if (slots[i - 1].access & slots[i].access & ACCESS_WRITE &&
            operands[i].kind == OPERAND_REGISTER &&
            is_same_view(operands[i - 1].reg, operands[i].reg))
            return true;
    return false;
}

/* The number of the register that an instruction writes an address back to; pc if there is none. */
static unsigned updated_base(const Form *form, const Operand *operands)
{
    const Slot *slot = &slots_of(form)[form->operand_count - 1];
    const Operand *last = &operands[form->operand_count - 1];
    if (last->kind == OPERAND_MEMORY)
        return last->detail & WRITES_BACK || (slot->codec == ARM_CODEC_ADDRESS && slot->argument)
                   ? last->reg.number
                   : ARM_PC;
    if (last->kind != OPERAND_LIST)
        return ARM_PC;
    return last == operands                 ? ARM_SP
           : operands->detail & WRITES_BACK ? operands->reg.number
                                            : ARM_PC;
}

const char *arm_find_doubt(const Form *form, const Operand *operands)
{
    if (writes_twice(form, operands))
        return "writes one register twice";
    Register index = pair_load_index(form, operands);
    if (index.file && (core_numbers(&operands[0]) | core_numbers(&operands[1])) >> index.number & 1)
        return "loads its own index";
    unsigned base = form->operand_count ? updated_base(form, operands) : ARM_PC;
    for (size_t i = 0; base != ARM_PC && i < form->operand_count; i++) {
        uint64_t numbers = operands[i].detail & WRITES_BACK ? 0 : core_numbers(&operands[i]);
        bool is_stored_first = operands[i].kind == OPERAND_LIST && first_bit(numbers) == base &&
                               slots_of(form)[i].access == ACCESS_READ &&
                               (is_narrow(form) || arm_state(form) == ARM_STATE_ARM);
        if (numbers >> base & 1 && !is_stored_first)
            return "transfers the register that it writes back";
    }
    return NULL;
}
