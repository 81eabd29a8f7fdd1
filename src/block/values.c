/* A step first gives each lane that it writes a new value of its own, and then replaces those that
 * its transfers can compute. Where paths meet, only what they agree on is kept. */
#include "block/values.h"

#include "block/access.h"
#include "block/callee.h"
#include "isa/calls.h"

/* One run of one step. */
typedef struct Execution {
    Knowledge knowledge; /* first, so that its callback can find the rest */
    Machine *machine;
    const Graph *graph;
    Step *step;
    uint32_t index;
    Facts *facts;
} Execution;

static Content content_of(const Knowledge *knowledge, Register reg, uint64_t *constant)
{
    const Execution *run = (const Execution *)knowledge;
    Machine *machine = run->machine;
    Word word = state_word(machine, &run->facts->before, reg);
    unsigned cell;
    *constant = word.constant;
    if (word.is_constant)
        return CONTENT_CONSTANT;
    if (word_provenance(&machine->quantities, word).anchor)
        return CONTENT_POINTER;
    bool is_unset = lane_is_entry(&machine->quantities, word.first, &cell) &&
                    machine->cells.items[cell].reg.file && !machine->cells.items[cell].input;
    return is_unset ? CONTENT_UNSET : CONTENT_OTHER;
}

static void reset_effects(Execution *run)
{
    Step *step = run->step;
    step->effects = (Effects){.arena = run->machine->arena,
                              .assumes_condition = step->effects.assumes_condition};
    run->machine->block->target->isa->effects(&step->fetched.mode, step->fetched.instruction,
                                              &step->effects);
}

static void refine_effects(Execution *run)
{
    const Block *block = run->machine->block;
    Step *step = run->step;
    const Target *target = block->abi ? &callee_abi(block, step)->target : block->target;
    if (!step->calls_out && !(step->effects.traits & TRAIT_DEPENDS_ON_VALUES))
        return;
    reset_effects(run);
    refine_instruction(target, step->fetched.instruction, &run->knowledge, &step->effects);
    Register result = {0};
    step->is_trusted =
        step->effects.flow == FLOW_CALL &&
        (block->abi ? step->outside && abi_is_helper(block->abi, step->outside->name, &result)
                    : !block->contract.is_inferred && has_own_convention(block, run->graph, step));
    if (!step->is_trusted)
        return;
    reset_effects(run);
    add_callee_return(target, &step->effects);
    if (result.file)
        PUSH(run->machine->arena, &step->effects.writes,
             (RegisterUse){.reg = result, .lanes = register_lanes(result)});
}

static unsigned written_cell(Execution *run, Register reg)
{
    return machine_register_cell(run->machine, reg,
                                 run->facts->before.pushed + run->step->effects.pushes);
}

static Lane *writable_row(Execution *run, unsigned cell)
{
    State *after = &run->facts->after;
    const Lane *old = state_row(run->machine, &run->facts->before, cell);
    if (!after->rows[cell] || after->rows[cell] == old)
        after->rows[cell] = arena_copy(run->machine->arena, old,
                                       run->machine->cells.items[cell].lane_count, sizeof *old);
    return (Lane *)after->rows[cell];
}

static void write_result(Execution *run, Run written, Provenance provenance)
{
    if (written.cell == NO_CELL || !written.lanes)
        return;
    Lane first = quantity_result(&run->machine->quantities, run->index, written.cell, provenance);
    Lane *row = writable_row(run, written.cell);
    unsigned end = bit_length(written.lanes);
    if (written.lanes == low_bits(end))
        for (Lane lane = 0; lane < end; lane++)
            row[lane] = first + lane;
    else
        EACH_BIT (lane, written.lanes)
            row[lane] = first + (Lane)lane;
}

static void write_computed(Execution *run, unsigned cell, unsigned lane, Lane value)
{
    if (value != LANE_UNKNOWN)
        writable_row(run, cell)[lane] = value;
}

static void store(Execution *run, const Slice *to, const Lane *lanes)
{
    const Access *access = &run->facts->accesses[to->access];
    unsigned position = 0;
    for (size_t i = 0; i < COUNT_OF(access->runs) && !access->use->repeats.file; i++) {
        EACH_BIT (lane, access->runs[i].lanes) {
            if (position >= to->offset && position - to->offset < to->size)
                write_computed(run, access->runs[i].cell, (unsigned)lane,
                               lanes[position - to->offset]);
            position++;
        }
    }
}

/* Masking the low bits of a pointer leaves it in the same object, and no higher. */
static bool aligns_pointer(Execution *run, const Transfer *transfer, Provenance *provenance)
{
    if (transfer->kind != TRANSFER_AND || transfer->a.kind != SLICE_REGISTER ||
        transfer->b.kind != SLICE_CONSTANT || transfer->b.constant >= 0 ||
        transfer->to.size != run->machine->block->target->pointer_size)
        return false;
    Word pointer = state_word(run->machine, &run->facts->before, transfer->a.reg);
    *provenance = word_provenance(&run->machine->quantities, pointer);
    return provenance->anchor != 0;
}

static void apply_transfer(Execution *run, const Transfer *transfer)
{
    const Slice *to = &transfer->to;
    Lane lanes[MAX_LANES];
    if (!is_computable(transfer))
        return;
    evaluate_transfer(run->machine, run->facts, &run->step->effects, transfer, lanes);
    if (to->kind == SLICE_MEMORY) {
        store(run, to, lanes);
        return;
    }
    Run written = {written_cell(run, to->reg), bit_run(to->offset, to->size)};
    Provenance provenance;
    if (aligns_pointer(run, transfer, &provenance)) {
        write_result(run, written, provenance);
        return;
    }
    Lane *row = writable_row(run, written.cell) + to->offset;
    for (unsigned i = 0, size = to->size; i < size; i++)
        row[i] = lanes[i] == LANE_UNKNOWN ? row[i] : lanes[i];
}

static bool stores_nothing_new(const Execution *run, const Access *access)
{
    for (size_t i = 0; i < COUNT_OF(access->runs); i++) {
        Run part = access->runs[i];
        if (part.cell == NO_CELL)
            return false;
        const Lane *before = state_row(run->machine, &run->facts->before, part.cell);
        const Lane *after = state_row(run->machine, &run->facts->after, part.cell);
        EACH_BIT (lane, part.lanes)
            if (!lanes_agree(&run->machine->quantities, before[lane], after[lane]))
                return false;
    }
    return true;
}

/* Makes every cell that the step touches, so that the state after it has a row for each. */
static void resolve(Execution *run)
{
    const Effects *effects = &run->step->effects;
    Facts *facts = run->facts;
    facts->accesses = NEW_ARRAY(run->machine->arena, Access, effects->memory.count);
    for (size_t i = 0; i < effects->memory.count; i++)
        facts->accesses[i] =
            resolve_access(run->machine, &facts->before, &effects->memory.items[i]);
    EACH (const RegisterUse, read, effects->reads)
        machine_register_cell(run->machine, read->reg, facts->before.pushed);
    EACH (const RegisterUse, write, effects->writes)
        written_cell(run, write->reg);
}

/* A callee owns all below the stack pointer, and its shadow space above. */
static void lend_stack(Execution *run)
{
    Machine *machine = run->machine;
    Provenance position = state_stack_position(machine, &run->facts->before);
    int64_t end = position.offset + machine->block->abi->shadow_space;
    for (unsigned i = 0; position.is_exact && i < run->facts->after.row_count; i++) {
        const Cell *cell = &machine->cells.items[i];
        int64_t count = end - cell->chunk * MAX_LANES;
        if (cell->space == position.anchor && count > 0)
            write_result(run, (Run){i, low_bits(count < MAX_LANES ? (unsigned)count : MAX_LANES)},
                         (Provenance){0});
    }
}

/* Whether an operand is on the register stack, and so goes too when that is emptied. */
static bool has_stacked_input(const Machine *machine)
{
    EACH (const Cell, cell, machine->cells)
        if (cell->input && register_role(machine->block->target, cell->reg) == ROLE_STACK)
            return true;
    return false;
}

static void move_register_stack(Execution *run)
{
    const Effects *effects = &run->step->effects;
    State *after = &run->facts->after;
    after->pushed += effects->pushes - effects->pops;
    if (run->step->calls_out)
        after->depth = DEPTH_LOST;
    if (!(effects->traits & TRAIT_EMPTIES_STACK))
        return;
    bool restores = effects->memory.count && effects->memory.items[0].reads;
    after->depth = restores || has_stacked_input(run->machine) ? DEPTH_LOST : DEPTH_KNOWN;
    if (after->depth == DEPTH_KNOWN)
        after->pushed = 0;
}

static void execute(Execution *run)
{
    const Effects *effects = &run->step->effects;
    Facts *facts = run->facts;
    refine_effects(run);
    resolve(run);
    facts->after = state_copy(run->machine, &facts->before);
    move_register_stack(run);

    const Provenance none = {0};
    Access *accesses_end = facts->accesses + effects->memory.count;
    EACH (const RegisterUse, write, effects->writes)
        write_result(run, (Run){written_cell(run, write->reg), write->lanes}, none);
    for (const Access *access = facts->accesses; access < accesses_end; access++)
        for (size_t i = 0; access->use->writes && i < COUNT_OF(access->runs); i++)
            write_result(run, access->runs[i], none);
    if (run->machine->block->abi && is_ordinary_call(run->step))
        lend_stack(run);
    EACH (const Transfer, transfer, effects->transfers)
        apply_transfer(run, transfer);
    for (Access *access = facts->accesses; access < accesses_end; access++)
        access->is_unchanged =
            access->use->reads && access->use->writes && stores_nothing_new(run, access);
}

static void pass_on(Machine *machine, const Graph *graph, Facts *facts, uint32_t from, bool *is_due)
{
    const Step *step = &graph->steps.items[from];
    if (step->effects.flow == FLOW_STOP)
        return;
    EACH (const Edge, edge, step->edges) {
        State *before = &facts[edge->to].before;
        if (graph->steps.items[edge->to].predecessor_count == 1)
            before->is_reached = false;
        is_due[edge->to] |= state_join(machine, before, &facts[from].after);
    }
}

Facts *track_values(Machine *machine, Graph *graph)
{
    Facts *facts = NEW_ARRAY(machine->arena, Facts, graph->steps.count);
    bool *is_due = NEW_ARRAY(machine->arena, bool, graph->steps.count);
    facts[STEP_ENTRY].before.is_reached = is_due[STEP_ENTRY] = true;
    for (bool has_run = true; has_run;) {
        has_run = false;
        EACH (const uint32_t, index, graph->order) {
            if (!is_due[*index])
                continue;
            is_due[*index] = false;
            has_run = true;
            Step *step = &graph->steps.items[*index];
            if (step->fetched.instruction)
                execute(&(Execution){{content_of}, machine, graph, step, *index, &facts[*index]});
            else
                facts[*index].after = facts[*index].before;
            pass_on(machine, graph, facts, *index, is_due);
        }
    }
    return facts;
}
