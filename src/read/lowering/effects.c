/* Joins what the contract declares with what the instructions do. A clobber from either counts,
 * and a promise needs both. */
#include "read/lowering/stages.h"

static bool reads_frame_pointer(const Analysis *analysis)
{
    for (unsigned cell = 0; cell < analysis->machine.cells.count; cell++) {
        const Cell *own = &analysis->machine.cells.items[cell];
        if (same_register(own->reg, analysis->block->target->frame_pointer) && !own->input &&
            live_before(&analysis->essential, STEP_ENTRY, cell))
            return true;
    }
    return false;
}

static Promises find_promises(const Lowerer *lowerer)
{
    const Block *block = lowerer->block;
    const Contract *contract = &block->contract;
    const Needs *needs = &lowerer->needs;
    bool writes = needs->writes_memory || needs->is_ordering || needs->changes_status ||
                  contract->clobbers_memory ||
                  (lowerer->manner == MANNER_CLANG && contract->is_volatile);
    bool reads = needs->touches_memory;
    bool has_output = false;
    EACH (const BlockOperand, operand, block->operands) {
        bool is_memory = operand_is(operand, CHOICE_MEMORY);
        reads |= is_memory;
        writes |= is_memory && operand->is_output;
        has_output |= operand->is_output;
    }
    return (Promises){
        .no_memory = !reads && !writes,
        .read_only = reads && !writes,
        .is_pure = !writes && has_output && !contract->is_volatile && !needs->is_volatile,
        .no_stack = !needs->uses_stack && !needs->reads_stack_pointer,
        .keeps_flags = !block->target->isa->compilers->assumes_cc && !contract->clobbers_flags &&
                       !needs->writes_flags && !needs->changes_status,
        .never_returns = !needs->falls_through && !block->goto_count && contract->never_returns,
    };
}

static bool has_operand_in(const Block *block, unsigned file)
{
    EACH (const BlockOperand, operand, block->operands)
        if (operand_is(operand, CHOICE_REGISTER) && operand->placement.choice.file == file)
            return true;
    return false;
}

/* A register that the platform keeps for itself is changed on purpose, and is not restored. On a
 * stack that holds operands, a clobber would say that an input is popped. */
static void find_clobbers(Lowerer *lowerer)
{
    const Target *target = lowerer->block->target;
    RegisterSet *clobbers = &lowerer->lowered->clobbers;
    bool may_hold_operand = lowering_breaks(lowerer, RULE_CLOBBERED_REGISTER, NULL) ||
                            lowering_breaks(lowerer, RULE_CLOBBERED_INPUT, NULL);
    *clobbers = lowerer->block->contract.clobbers;
    EACH (const WrittenRegister, written, lowerer->needs.registers) {
        Register reg = written->reg;
        /* No convention preserves the upper halves that an instruction such as vzeroupper clears.
         */
        if (reg.file != target->stack_pointer.file && !written->is_named && !(written->lanes & 1))
            continue;
        lowerer->borrowed.numbers[reg.file] |= BIT(reg.number);
        bool is_kept = has_register(&target->fixed, reg) || is_platform_register(target, reg);
        if (is_stack_file(target, reg.file) && has_operand_in(lowerer->block, reg.file))
            continue;
        if ((written->is_changed || may_hold_operand) && !is_kept)
            clobbers->numbers[reg.file] |= BIT(reg.number);
    }
    clobbers->numbers[target->stack_pointer.file] &= ~BIT(target->stack_pointer.number);
    for (unsigned file = 1; file < MAX_REGISTER_FILES; file++) {
        if (!clobbers->numbers[file])
            continue;
        RegisterRole role = target->isa->files[file].role;
        if (role == ROLE_FLAGS || role == ROLE_SYSTEM)
            clobbers->numbers[file] = 0;
    }
}

bool lower_effects(Lowerer *lowerer)
{
    Diagnostics obstacles = {.arena = lowerer->arena};
    Analysis *analysis = lowerer->analysis;
    if (analysis->facts
            ? !read_needs(analysis, &lowerer->needs, &obstacles)
            : !find_needs(lowerer->arena, lowerer->block, analysis, &lowerer->needs, &obstacles))
        return lowering_refuse(lowerer, "%s", obstacles.list.items[0].message);
    if (lowerer->needs.looks_into_frame || reads_frame_pointer(analysis))
        return lowering_refuse(lowerer, "it looks into the frame of the function that it is in");
    if (lowerer->needs.plain_return.begin)
        return lowering_refuse(lowerer, "it returns from the function that it is in");
    lowerer->lowered->promises = find_promises(lowerer);
    find_clobbers(lowerer);
    return true;
}
