#include "block/callee.h"

#include "block/side_entries.h"

/* A constant does not count, as a variadic function may take one in a register of its own. */
static bool passes_foreign_argument(const Block *block, const Step *call)
{
    EACH (const BlockOperand, operand, block->operands) {
        Register reg = block_operand_register(block, operand, 0);
        if (operand->is_input && !operand->value.is_constant && reg.file && !reg.symbol &&
            !has_register(&block->target->preserved, reg) && !lanes_read(&call->effects, reg))
            return true;
    }
    return false;
}

static bool is_operand(const Block *block, Register reg, bool must_be_output)
{
    EACH (const BlockOperand, operand, block->operands)
        for (unsigned part = 0; part < operand_register_count(operand); part++)
            if ((operand->is_output || !must_be_output) &&
                same_register(block_operand_register(block, operand, part), reg))
                return true;
    return false;
}

static bool declares_most_scratch(const Block *block, const Step *call)
{
    size_t scratch = 0;
    size_t declared = 0;
    EACH (const RegisterUse, write, call->effects.writes) {
        if (write->reg.file != block->target->stack_pointer.file)
            continue;
        scratch++;
        declared += has_register(&block->contract.clobbers, write->reg) ||
                    is_operand(block, write->reg, true);
    }
    return 2 * declared > scratch;
}

static bool has_patch(const Block *block)
{
    SideEntries entries = find_side_entries(block);
    EACH (const Detour, detour, entries.detours)
        if (detour->is_patch)
            return true;
    return false;
}

/* A call that stands in for other instructions must keep their contract, and whoever makes the
 * stack pointer an operand has thought about the call's effects. */
bool has_own_convention(const Block *block, const Step *call)
{
    return passes_foreign_argument(block, call) ||
           (!declares_most_scratch(block, call) &&
            (has_patch(block) || is_operand(block, block->target->stack_pointer, false)));
}
