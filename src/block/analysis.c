#include "block/analysis.h"

#include "block/exits.h"

enum {
    FOLLOWED_OUTPUT_LIMIT = 1024
};

bool same_object(const BlockOperand *a, const BlockOperand *b)
{
    uint32_t root = operand_address(a).root;
    return a == b || a->tied_to == b || b->tied_to == a ||
           (root && root == operand_address(b).root);
}

bool is_ambient(const Target *target, Register reg)
{
    return !reg.symbol &&
           (register_role(target, reg) == ROLE_SYSTEM || has_register(&target->fixed, reg) ||
            same_register(reg, target->stack_pointer) || same_register(reg, target->frame_pointer));
}

Lanes written_by(Analysis *analysis, uint32_t step, unsigned cell)
{
    const Effects *effects = &analysis->graph.steps.items[step].effects;
    int pushed = analysis->facts[step].before.pushed + effects->pushes;
    uint8_t file = analysis->machine.cells.items[cell].reg.file;
    Lanes lanes = 0;
    EACH (const RegisterUse, write, effects->writes)
        if (write->reg.file == file &&
            machine_register_cell(&analysis->machine, write->reg, pushed) == cell)
            lanes |= write->lanes;
    return lanes;
}

Lanes changed_at_exit(const Analysis *analysis, unsigned cell)
{
    Lanes changed = 0;
    for (uint32_t exit = STEP_FALL_THROUGH; exit <= STEP_GOTO; exit++)
        changed |= state_changed_lanes(&analysis->machine, &analysis->facts[exit].before, cell);
    return changed;
}

static bool may_store_unseen(const Access *access, const BlockOperand *output)
{
    if (!access->use->writes)
        return false;
    if (access->region != REGION_OPERAND)
        return access->region == REGION_UNKNOWN;
    bool is_placed = access->operand == output || (operand_address(access->operand).is_exact &&
                                                   operand_address(output).is_exact);
    return same_object(access->operand, output) &&
           (!access->is_exact || !is_placed || access->runs[0].cell == NO_CELL);
}

bool followed_output(Analysis *analysis, const BlockOperand *output, uint64_t start, Run runs[2])
{
    CType type = output->value.type;
    /* A floating type wider than a double may end in padding. */
    uint64_t size =
        type.class == TYPE_FLOAT && type.size > sizeof(double) ? sizeof(double) : type.size;
    if (!output->is_output || !operand_is(output, CHOICE_MEMORY) || start >= size ||
        size > FOLLOWED_OUTPUT_LIMIT)
        return false;
    EACH (const uint32_t, step, analysis->graph.order)
        for (size_t i = 0; i < analysis->graph.steps.items[*step].effects.memory.count; i++)
            if (may_store_unseen(&analysis->facts[*step].accesses[i], output))
                return false;
    int64_t offset;
    Space space = machine_operand_space(&analysis->machine, output, &offset);
    machine_follow(&analysis->machine, space, (int64_t)((uint64_t)offset + start),
                   size - start < MAX_LANES ? (unsigned)(size - start) : MAX_LANES, false, runs);
    return runs[0].cell != NO_CELL;
}

bool analyse(Arena *arena, const Block *block, Analysis *analysis, Diagnostics *diagnostics)
{
    *analysis = (Analysis){.block = block};
    Graph *graph = &analysis->graph;
    if (!graph_build(arena, block, graph, diagnostics))
        return false;
    machine_start(arena, &analysis->machine, block);
    analysis->facts = track_values(&analysis->machine, graph);

    size_t kept = 0;
    EACH (const uint32_t, step, graph->order)
        if (is_reached(analysis, *step))
            graph->order.items[kept++] = *step;
    graph->order.count = kept;

    if (block->abi)
        find_returns(analysis);
    compute_liveness(analysis);
    return true;
}
