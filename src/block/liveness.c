/* Works backwards from what a block delivers to the lanes that each part of it depends on. One pass
 * finds what may be needed, and another what is surely essential. */
#include "block/step_uses.h"

static bool is_followed(const Analysis *analysis, const Liveness *liveness, const Step *from,
                        const Edge *edge)
{
    return from->effects.flow != FLOW_STOP && (!edge->is_trap || liveness == &analysis->needed);
}

Lanes live_after(const Analysis *analysis, const Liveness *liveness, uint32_t step, unsigned cell)
{
    const Step *from = &analysis->graph.steps.items[step];
    Lanes lanes = 0;
    EACH (const Edge, edge, from->edges)
        if (is_followed(analysis, liveness, from, edge))
            lanes |= live_before(liveness, edge->to, cell);
    return lanes;
}

/* As live_after, for every cell. */
static void gather_live(LivenessPass *pass)
{
    size_t count = pass->liveness->cell_count;
    Lanes *restrict live = memset(pass->live, 0, count * sizeof *live);
    EACH (const Edge, edge, pass->step->edges) {
        if (!is_followed(pass->analysis, pass->liveness, pass->step, edge))
            continue;
        const Lanes *next = pass->liveness->before + edge->to * count;
        for (size_t cell = 0; cell < count; cell++)
            live[cell] |= next[cell];
    }
}

/* Returns whether more is live before the step than was. */
static bool visit(LivenessPass *pass, uint32_t index)
{
    Analysis *analysis = pass->analysis;
    size_t count = pass->liveness->cell_count;
    pass->step = &analysis->graph.steps.items[index];
    pass->facts = &analysis->facts[index];
    pass->used = pass->liveness->used + index * count;
    gather_live(pass);
    find_step_uses(pass, index);

    Lanes added = 0;
    Lanes *restrict before = pass->liveness->before + index * count;
    for (size_t cell = 0; cell < count; cell++) {
        Lanes lanes = pass->live[cell] | pass->used[cell];
        added |= lanes & ~before[cell];
        before[cell] |= lanes;
    }
    return added != 0;
}

/* A conditional step also looks beyond its successors. */
static bool is_due(const LivenessPass *pass, uint32_t index)
{
    const Step *step = &pass->analysis->graph.steps.items[index];
    EACH (const Edge, edge, step->edges)
        if (pass->grown_at[edge->to] >= pass->visited_at[index])
            return true;
    return !pass->visited_at[index] || step->effects.condition;
}

bool has_loop(const Analysis *analysis)
{
    const Graph *graph = &analysis->graph;
    bool *is_earlier = NEW_ARRAY(analysis->machine.arena, bool, graph->steps.count);
    EACH (const uint32_t, step, graph->order) {
        is_earlier[*step] = true;
        EACH (const Edge, edge, graph->steps.items[*step].edges)
            if (is_earlier[edge->to])
                return true;
    }
    return false;
}

/* Storing a register that belongs to a caller is the mark of setjmp, a context switch or a dump. */
static bool dumps_registers(const Analysis *analysis)
{
    const Target *target = analysis->block->target;
    EACH (const uint32_t, step, analysis->graph.order) {
        const Effects *effects = &analysis->graph.steps.items[*step].effects;
        EACH (const Transfer, transfer, effects->transfers) {
            Register reg = transfer->a.reg;
            if (transfer->to.kind == SLICE_MEMORY && transfer->a.kind == SLICE_REGISTER &&
                !reg.symbol &&
                analysis->facts[*step].accesses[transfer->to.access].region != REGION_STACK &&
                has_register(&target->preserved, reg) &&
                !has_register(&analysis->block->contract.clobbers, reg))
                return true;
        }
    }
    return false;
}

static void run_pass(LivenessPass pass)
{
    const Graph *graph = &pass.analysis->graph;
    Arena *arena = pass.machine->arena;
    size_t count = pass.machine->cells.count;
    *pass.liveness = (Liveness){NEW_ARRAY(arena, Lanes, graph->steps.count * count),
                                NEW_ARRAY(arena, Lanes, graph->steps.count * count), count};
    pass.live = NEW_ARRAY(arena, Lanes, count);
    pass.visited_at = NEW_ARRAY(arena, uint32_t, graph->steps.count);
    pass.grown_at = NEW_ARRAY(arena, uint32_t, graph->steps.count);
    bool grows;
    do {
        grows = false;
        for (size_t i = graph->order.count; i--;) {
            uint32_t index = graph->order.items[i];
            if (!is_due(&pass, index))
                continue;
            pass.visited_at[index] = ++pass.visit_count;
            if (visit(&pass, index)) {
                pass.grown_at[index] = pass.visit_count;
                grows = true;
            }
        }
    } while (grows && pass.has_loop);
}

/* The tables have a column for each cell, so those that only an exit uses are made first. */
static void make_output_cells(Analysis *analysis)
{
    Run runs[2];
    EACH (const BlockOperand, output, analysis->block->operands) {
        uint64_t followed = 0;
        while (followed_output(analysis, output, followed, runs))
            followed += MAX_LANES;
        if (!output->is_output || followed)
            continue;
        Register reg = block_operand_register(analysis->block, output, 0);
        for (uint32_t exit = STEP_FALL_THROUGH; exit <= STEP_GOTO; exit++)
            machine_register_cell(&analysis->machine, reg, analysis->facts[exit].before.pushed);
    }
}

void compute_liveness(Analysis *analysis)
{
    Machine *machine = &analysis->machine;
    make_output_cells(analysis);
    Lanes *written = NEW_ARRAY(machine->arena, Lanes, machine->cells.count);
    EACH (const uint32_t, step, analysis->graph.order) {
        const Effects *effects = &analysis->graph.steps.items[*step].effects;
        int pushed = analysis->facts[*step].before.pushed + effects->pushes;
        EACH (const RegisterUse, write, effects->writes)
            written[machine_register_cell(machine, write->reg, pushed)] |= write->lanes;
    }

    LivenessPass pass = {.analysis = analysis,
                         .machine = machine,
                         .written = written,
                         .dumps_registers = dumps_registers(analysis),
                         .has_loop = has_loop(analysis)};
    pass.liveness = &analysis->needed;
    if (!analysis->block->abi)
        run_pass(pass);
    pass.liveness = &analysis->essential;
    pass.is_essential = true;
    run_pass(pass);
}
