/* Works backwards from what a block delivers (outputs, stores, addresses, branches, side effects)
 * to the lanes that each depends on. A lane that is read only to compute what nothing uses is not
 * live. One pass finds what may be needed, and another what is surely essential. */
#include "block/analysis.h"
#include "block/demand.h"

typedef struct Pass {
    Analysis *analysis;
    Machine *machine;
    Liveness *liveness;
    bool is_essential;
    const bool *is_written; /* by cell: whether any step writes it */
    bool dumps_registers;
    bool has_loop;
    /* For each step, the number of its last visit, and of the last that made more live. */
    uint32_t *visited_at;
    uint32_t *grown_at;
    uint32_t visit_count;
    /* The step in hand. */
    const Step *step;
    const Facts *facts;
    Lanes *live; /* after it, and then before it */
    Lanes *used;
} Pass;

static void use_register(Pass *pass, Register reg, Lanes lanes)
{
    if (reg.file)
        pass->used[machine_register_cell(pass->machine, reg, pass->facts->before.pushed)] |= lanes;
}

/* `lanes` count from the first byte of the access. */
static void use_runs(Pass *pass, const Run runs[2], Lanes lanes)
{
    if (!runs[0].lanes)
        return;
    pass->used[runs[0].cell] |= lanes << first_bit(runs[0].lanes) & runs[0].lanes;
    if (runs[1].lanes)
        pass->used[runs[1].cell] |= lanes >> count_bits(runs[0].lanes) & runs[1].lanes;
}

static void use_slice(Pass *pass, const Slice *slice, Lanes lanes)
{
    lanes = (lanes & low_bits(slice->size)) << slice->offset;
    if (slice->kind == SLICE_REGISTER)
        use_register(pass, slice->reg, lanes);
    else if (slice->kind == SLICE_MEMORY)
        use_runs(pass, pass->facts->accesses[slice->access].runs, lanes);
}

static void use_everything_read(Pass *pass)
{
    const Effects *effects = &pass->step->effects;
    EACH (const RegisterUse, read, effects->reads)
        if (!read->is_optional || !pass->is_essential)
            use_register(pass, read->reg, read->lanes);
    for (size_t i = 0; i < effects->memory.count; i++)
        if (effects->memory.items[i].reads)
            use_runs(pass, pass->facts->accesses[i].runs, UINT64_MAX);
}

/* Those of some lanes that only save a register: one that the block goes on to use and restore,
 * or, in memory, one that belongs to a caller or is part of a dump. */
static Lanes saved_lanes(const Pass *pass, const Lane *row, Lanes lanes, bool is_memory)
{
    const Block *block = pass->analysis->block;
    Lanes saved = 0;
    EACH_BIT (lane, pass->is_essential ? lanes : 0) {
        unsigned index;
        if (!lane_is_entry(&pass->machine->quantities, row[lane], &index))
            continue;
        const Cell *cell = &pass->machine->cells.items[index];
        if (!cell->reg.file || cell->reg.symbol || cell->input_lanes || cell->input || cell->output)
            continue;
        bool is_borrowed = !block->abi && pass->is_written[index] &&
                           !has_register(&block->contract.clobbers, cell->reg);
        if (is_borrowed || (is_memory && (pass->dumps_registers ||
                                          has_register(&block->target->preserved, cell->reg))))
            saved |= BIT(lane);
    }
    return saved;
}

/* A store is a result, unless it is to the block's own stack, where it matters only if read. */
static Lanes wanted_in_memory(const Pass *pass, const Access *access)
{
    const Run *runs = access->runs;
    if (access->region != REGION_STACK || !pass->is_essential)
        return UINT64_MAX;
    if (!runs[0].lanes)
        return 0;
    Lanes lanes = (pass->live[runs[0].cell] & runs[0].lanes) >> first_bit(runs[0].lanes);
    if (runs[1].lanes)
        lanes |= (pass->live[runs[1].cell] & runs[1].lanes) << count_bits(runs[0].lanes);
    return lanes;
}

static unsigned written_cell(const Pass *pass, Register reg)
{
    return machine_register_cell(pass->machine, reg,
                                 pass->facts->before.pushed + pass->step->effects.pushes);
}

static Lanes wanted_in_register(const Pass *pass, Register reg)
{
    bool is_system = register_role(pass->analysis->block->target, reg) == ROLE_SYSTEM;
    return is_system ? UINT64_MAX : pass->live[written_cell(pass, reg)];
}

/* A slice of flags spans those that are tested, and perhaps others between them. */
static Lanes listed_lanes(const Effects *effects, const Slice *slice)
{
    if (slice->kind != SLICE_REGISTER)
        return UINT64_MAX;
    return lanes_read(effects, slice->reg) >> slice->offset;
}

static void use_transfer(Pass *pass, const Transfer *transfer)
{
    const Effects *effects = &pass->step->effects;
    const Slice *to = &transfer->to;
    Lanes wanted = to->kind == SLICE_MEMORY
                       ? wanted_in_memory(pass, &pass->facts->accesses[to->access])
                       : wanted_in_register(pass, to->reg);
    wanted = wanted >> to->offset & low_bits(to->size);
    if (wanted && to->kind == SLICE_MEMORY && pass->is_essential &&
        pass->facts->accesses[to->access].region != REGION_STACK) {
        Lane stored[MAX_LANES];
        evaluate_transfer(pass->machine, pass->facts, effects, transfer, stored);
        wanted &= ~saved_lanes(pass, stored, wanted, true);
    }
    if (!wanted)
        return;
    LaneDemand demand = transfer_demand(pass->machine, pass->facts, effects, transfer, wanted);
    /* The old value of a conditional write is not used, only left in place. */
    if (transfer->kind == TRANSFER_SELECT && effects->condition)
        demand.b = 0;
    if (transfer->kind == TRANSFER_ADDRESS) {
        const Address *address = &effects->address;
        use_register(pass, address->base, demand.a & register_lanes(address->base));
        use_register(pass, address->index, demand.a & register_lanes(address->index));
    }
    use_slice(pass, &transfer->a, demand.a);
    use_slice(pass, &transfer->b, demand.b);
    use_slice(pass, &transfer->c, demand.c & listed_lanes(effects, &transfer->c));
}

/* Whether something that is wanted is written with no transfer to say how. */
static bool has_opaque_result(const Pass *pass)
{
    const Effects *effects = &pass->step->effects;
    EACH (const RegisterUse, write, effects->writes) {
        Lanes lanes = write->lanes & wanted_in_register(pass, write->reg);
        EACH (const Transfer, transfer, effects->transfers)
            if (transfer->to.kind == SLICE_REGISTER && same_register(transfer->to.reg, write->reg))
                lanes &= ~slice_lanes(transfer->to);
        if (lanes)
            return true;
    }
    for (size_t i = 0; i < effects->memory.count; i++) {
        const MemoryUse *use = &effects->memory.items[i];
        Lanes lanes = use->writes ? wanted_in_memory(pass, &pass->facts->accesses[i]) : 0;
        lanes &= low_bits(use->size ? use->size : MAX_LANES);
        EACH (const Transfer, transfer, effects->transfers)
            if (transfer->to.kind == SLICE_MEMORY && transfer->to.access == i)
                lanes &= ~slice_lanes(transfer->to);
        if (lanes)
            return true;
    }
    return false;
}

static void find_uses(Pass *pass)
{
    const Effects *effects = &pass->step->effects;
    EACH (const Transfer, transfer, effects->transfers)
        use_transfer(pass, transfer);
    if (effects->traits & (TRAIT_SIDE_EFFECT | TRAIT_VARYING | TRAIT_MAY_TRAP) ||
        effects->flow != FLOW_NEXT || has_opaque_result(pass))
        use_everything_read(pass);
    EACH (const RegisterUse, read, effects->reads)
        if (read->is_control || (read->is_optional && !pass->is_essential))
            use_register(pass, read->reg, read->lanes);
}

/* Code outside the block may take any pinned input as an argument, and set any pinned output. */
static void hand_over(Pass *pass)
{
    for (unsigned i = 0; i < pass->liveness->cell_count; i++) {
        const Cell *cell = &pass->machine->cells.items[i];
        if (cell->output && !cell->reg.symbol && pass->is_essential)
            pass->live[i] = 0;
        if (cell->input && !cell->reg.symbol && !pass->is_essential)
            pass->used[i] |= cell->input_lanes;
    }
}

static void show_registers(Pass *pass, uint32_t index)
{
    const Contract *contract = &pass->analysis->block->contract;
    const Step *step = pass->step;
    bool is_exit = index == STEP_FALL_THROUGH || index == STEP_GOTO;
    bool shows_all = contract->is_inferred && !pass->is_essential &&
                     (step->calls_out || step->escapes || step->effects.flow == FLOW_STOP ||
                      step->effects.traits & TRAIT_SIDE_EFFECT);
    for (unsigned i = 0; (is_exit || shows_all) && i < pass->liveness->cell_count; i++) {
        const Cell *cell = &pass->machine->cells.items[i];
        if (cell->reg.file && !cell->reg.symbol && !cell->output &&
            (shows_all || has_register(&contract->sets, cell->reg)))
            pass->used[i] |= low_bits(cell->lane_count);
    }
}

/* Those of a write's lanes that matter on the runs that skip it. */
static Lanes live_if_skipped(const Pass *pass, uint32_t index, const RegisterUse *write)
{
    const Effects *effects = &pass->step->effects;
    /* Flags are skipped for a count of zero, which the caller may well rule out: their old value
     * may be needed, but is not essential. */
    bool is_flags = register_role(pass->analysis->block->target, write->reg) == ROLE_FLAGS;
    if (effects->traits & TRAIT_MAY_KEEP_RESULT && !is_flags &&
        (!pass->is_essential || pass->analysis->doubts_results))
        return follow_kept_result(pass->analysis, pass->liveness, index,
                                  written_cell(pass, write->reg))
            .live;
    if (!write->is_optional ||
        (is_flags && !effects->condition && (pass->is_essential || pass->step->calls_out)))
        return 0;
    if (effects->condition)
        return live_after_if(pass->analysis, pass->liveness, index, written_cell(pass, write->reg),
                             effects->condition ^ 1);
    Lanes lanes = UINT64_MAX;
    EACH (const Transfer, transfer, effects->transfers)
        if (transfer->to.kind == SLICE_REGISTER && same_register(transfer->to.reg, write->reg))
            lanes &= ~slice_lanes(transfer->to);
    return lanes;
}

static void forget_written(Pass *pass, uint32_t index)
{
    const Effects *effects = &pass->step->effects;
    EACH (const RegisterUse, write, effects->writes)
        pass->live[written_cell(pass, write->reg)] &=
            ~write->lanes | live_if_skipped(pass, index, write);
    /* An exclusive store, which writes a status, is retried until it succeeds. */
    bool is_retried = pass->has_loop && effects->writes.count && !effects->condition;
    for (size_t i = 0; i < effects->memory.count; i++) {
        const Access *access = &pass->facts->accesses[i];
        bool overwrites = access->use->writes && access->runs[0].cell != NO_CELL &&
                          (!access->use->is_optional || access->use->repeats.file || is_retried);
        for (size_t part = 0; overwrites && part < COUNT_OF(access->runs); part++)
            pass->live[access->runs[part].cell] &= ~access->runs[part].lanes;
    }
}

static void use_output(Pass *pass, const BlockOperand *output)
{
    const Block *block = pass->analysis->block;
    Run runs[2];
    if (operand_is(output, CHOICE_MEMORY)) {
        for (uint64_t at = 0; followed_output(pass->analysis, output, at, runs); at += MAX_LANES)
            use_runs(pass, runs, UINT64_MAX);
        return;
    }
    for (unsigned part = 0; part < operand_register_count(output); part++) {
        Register reg = block_operand_register(block, output, part);
        unsigned cell = machine_register_cell(pass->machine, reg, pass->facts->before.pushed);
        const Lane *row = state_row(pass->machine, &pass->facts->before, cell);
        Lanes lanes = block_operand_lanes(output);
        pass->live[cell] |= lanes & ~saved_lanes(pass, row, lanes, false);
    }
}

/* A return may itself load the result, and the registers that it restores are no part of that. */
static void use_result(Pass *pass)
{
    const Passing *result = &pass->analysis->block->abi->result;
    const Effects *effects = &pass->step->effects;
    for (size_t i = 0; i < COUNT_OF(result->registers) && result->registers[i].file; i++) {
        unsigned cell = written_cell(pass, result->registers[i]);
        pass->live[cell] |= result->defined;
        pass->used[cell] |= result->defined & ~lanes_written(effects, result->registers[i]);
    }
    EACH (const Transfer, transfer, effects->transfers)
        use_transfer(pass, transfer);
}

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
static void gather_live(Pass *pass)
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
static bool visit(Pass *pass, uint32_t index)
{
    Analysis *analysis = pass->analysis;
    size_t count = pass->liveness->cell_count;
    pass->step = &analysis->graph.steps.items[index];
    pass->facts = &analysis->facts[index];
    pass->used = pass->liveness->used + index * count;
    gather_live(pass);

    /* On a goto edge an output may be left unwritten. */
    if (index == STEP_FALL_THROUGH || index == STEP_GOTO)
        EACH (const BlockOperand, output, analysis->block->operands)
            if (output->is_output && !output->value.is_discarded &&
                (index == STEP_FALL_THROUGH ||
                 (!output->skips_goto && (!pass->is_essential || output->is_input))))
                use_output(pass, output);
    /* Where a return out of the block goes is beside the point: that it leaves is the fault. */
    if (!pass->step->returns &&
        (!pass->is_essential || !pass->step->escapes || pass->step->effects.flow != FLOW_RETURN))
        find_uses(pass);
    if (pass->step->returns)
        use_result(pass);
    if (pass->step->calls_out || pass->step->escapes)
        hand_over(pass);
    show_registers(pass, index);
    forget_written(pass, index);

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
static bool is_due(const Pass *pass, uint32_t index)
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

static void run_pass(Pass pass)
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
    bool *is_written = NEW_ARRAY(machine->arena, bool, machine->cells.count);
    EACH (const uint32_t, step, analysis->graph.order) {
        const Effects *effects = &analysis->graph.steps.items[*step].effects;
        int pushed = analysis->facts[*step].before.pushed + effects->pushes;
        EACH (const RegisterUse, write, effects->writes)
            is_written[machine_register_cell(machine, write->reg, pushed)] = true;
    }

    Pass pass = {.analysis = analysis,
                 .machine = machine,
                 .is_written = is_written,
                 .dumps_registers = dumps_registers(analysis),
                 .has_loop = has_loop(analysis)};
    pass.liveness = &analysis->needed;
    if (!analysis->block->abi)
        run_pass(pass);
    pass.liveness = &analysis->essential;
    pass.is_essential = true;
    run_pass(pass);
}
