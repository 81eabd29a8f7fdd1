#include "block/callee.h"

static bool is_read_by_any(const Graph *graph, Register reg)
{
    EACH (const Step, step, graph->steps)
        if (lanes_read(&step->effects, reg))
            return true;
    return false;
}

/* An input that neither the instructions nor a C callee would read. A constant does not count, as a
 * variadic function may take one in a register of its own. */
static bool passes_foreign_argument(const Block *block, const Graph *graph, const Step *call)
{
    EACH (const BlockOperand, operand, block->operands) {
        Register reg = block_operand_register(block, operand, 0);
        bool is_preserved = has_register(&block->target->preserved, reg);
        if (operand->is_input && !operand->value.is_constant && reg.file && !reg.symbol &&
            !(is_preserved ? is_read_by_any(graph, reg) : lanes_read(&call->effects, reg) != 0))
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

/* A C function could not return from such a call. */
static bool links_elsewhere(const Block *block, const Step *call)
{
    EACH (const RegisterUse, write, call->effects.writes)
        if (write->reg.at && !same_register(write->reg, block->target->link))
            return true;
    return false;
}

/* Of the general registers that a C callee may change. */
typedef struct CalleeScratch {
    size_t count;
    size_t declared;
} CalleeScratch;

static CalleeScratch count_scratch(const Block *block, const Step *call)
{
    CalleeScratch scratch = {0};
    EACH (const RegisterUse, write, call->effects.writes) {
        if (write->reg.file != block->target->stack_pointer.file)
            continue;
        scratch.count++;
        scratch.declared += has_register(&block->contract.clobbers, write->reg) ||
                            is_operand(block, write->reg, true);
    }
    return scratch;
}

/* Names that start with two underscores are those of run-time helpers. A call that stands in for
 * other instructions must keep their contract, and whoever makes the stack pointer an operand has
 * thought about the call's effects. */
bool has_own_convention(const Block *block, const Graph *graph, const Step *call)
{
    CalleeScratch scratch = count_scratch(block, call);
    Text name = call->outside ? call->outside->name : text_of("");
    return passes_foreign_argument(block, graph, call) || links_elsewhere(block, call) ||
           (scratch.declared < scratch.count && text_strip_prefix(&name, "__")) ||
           (2 * scratch.declared <= scratch.count &&
            (graph->has_patch || is_operand(block, block->target->stack_pointer, false)));
}

const Abi *callee_abi(const Block *block, const Step *step)
{
    const Abi *other = step->outside ? map_find(&block->other_abis, step->outside->name) : NULL;
    return other ? other : block->abi;
}
