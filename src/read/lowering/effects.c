/* Joins what the contract declares with what the instructions do. A clobber from either counts,
 * and a promise needs both. */
#include "read/lowering/stages.h"

typedef struct Conduct {
    bool reads_memory;
    bool writes_memory;
    bool uses_stack;
    bool changes_status; /* of floating point, or another system register */
    Span frame_use;      /* of the frame of the function that it is in */
} Conduct;

static void observe_memory(const Step *step, const Facts *facts, Conduct *conduct)
{
    for (size_t i = 0; i < step->effects.memory.count; i++) {
        const Access *access = &facts->accesses[i];
        if (access->region == REGION_STACK && access->offset < 0)
            continue;
        conduct->reads_memory = true;
        conduct->writes_memory |= access->use->writes;
        if (access->region == REGION_STACK && access->is_exact && !access->is_unchanged)
            conduct->frame_use = step->fetched.span;
    }
}

static Conduct observe(const Analysis *analysis)
{
    const Target *target = analysis->block->target;
    const unsigned ordering = TRAIT_FENCE | TRAIT_MASKS_INTERRUPTS | TRAIT_SIDE_EFFECT |
                              TRAIT_ORDERS_MEMORY | TRAIT_SWITCHES_BANK;
    Conduct conduct = {0};
    EACH (const uint32_t, index, analysis->graph.order) {
        const Step *step = &analysis->graph.steps.items[*index];
        const Effects *effects = &step->effects;
        bool leaves = step->calls_out || step->escapes;
        observe_memory(step, &analysis->facts[*index], &conduct);
        conduct.writes_memory |= leaves || effects->traits & ordering;
        conduct.changes_status |= leaves || effects->traits & TRAIT_FLOAT_ENVIRONMENT;
        EACH (const RegisterUse, read, effects->reads)
            conduct.uses_stack |= same_register(read->reg, target->stack_pointer);
        EACH (const RegisterUse, write, effects->writes)
            conduct.changes_status |= register_role(target, write->reg) == ROLE_SYSTEM;
    }
    return conduct;
}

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

static Promises find_promises(const Lowerer *lowerer, Conduct conduct)
{
    const Block *block = lowerer->block;
    const Contract *contract = &block->contract;
    const Needs *needs = &lowerer->needs;
    bool writes = conduct.writes_memory || conduct.changes_status || contract->clobbers_memory ||
                  (lowerer->manner == MANNER_CLANG && contract->is_volatile);
    bool reads = conduct.reads_memory;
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
        .no_stack = !needs->uses_stack && !conduct.uses_stack,
        .keeps_flags = !block->target->isa->compilers->assumes_cc && !contract->clobbers_flags &&
                       !needs->writes_flags && !conduct.changes_status,
        .never_returns = !needs->falls_through && !block->goto_count && contract->never_returns,
    };
}

/* A register that the platform keeps for itself is changed on purpose, and is not restored. */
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
        bool is_kept =
            has_register(&target->fixed, reg) ||
            (reg.file == target->stack_pointer.file && !has_register(&target->allocatable, reg) &&
             !same_register(reg, target->frame_pointer));
        if ((written->is_changed || may_hold_operand) && !is_kept &&
            register_role(target, reg) == ROLE_VALUE)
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
    Arena *arena = lowerer->arena;
    /* find_needs changes the operands. */
    Block copy = *lowerer->block;
    copy.operands.items =
        arena_copy(arena, copy.operands.items, copy.operands.count, sizeof(BlockOperand));
    EACH (BlockOperand, operand, copy.operands)
        if (operand->tied_to)
            operand->tied_to =
                copy.operands.items + (operand->tied_to - lowerer->block->operands.items);
    Diagnostics obstacles = {.arena = arena};
    Analysis *analysis = &lowerer->analysis;
    if (!analyse(lowerer->block->sources->arena, lowerer->block, analysis, &obstacles) ||
        !find_needs(&copy, &lowerer->needs, &obstacles))
        return lowering_refuse(lowerer, "%s", obstacles.list.items[0].message);
    Conduct conduct = observe(analysis);
    if (conduct.frame_use.begin || reads_frame_pointer(analysis))
        return lowering_refuse(lowerer, "it looks into the frame of the function that it is in");
    if (lowerer->needs.plain_return.begin)
        return lowering_refuse(lowerer, "it returns from the function that it is in");
    lowerer->lowered->promises = find_promises(lowerer, conduct);
    find_clobbers(lowerer);
    return true;
}
