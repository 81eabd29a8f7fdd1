/* A step uses what its wanted results depend on, and all that a store, an address, a branch or a
 * side effect does. A lane that is read only to compute what nothing wants is not used. */
#include "block/step_uses.h"

#include "block/demand.h"

static void use_register(LivenessPass *pass, Register reg, Lanes lanes)
{
    if (reg.file)
        pass->used[machine_register_cell(pass->machine, reg, pass->facts->before.pushed)] |= lanes;
}

/* `lanes` count from the first byte of the access. */
static void use_runs(LivenessPass *pass, const Run runs[2], Lanes lanes)
{
    if (!runs[0].lanes)
        return;
    pass->used[runs[0].cell] |= lanes << first_bit(runs[0].lanes) & runs[0].lanes;
    if (runs[1].lanes)
        pass->used[runs[1].cell] |= lanes >> count_bits(runs[0].lanes) & runs[1].lanes;
}

static void use_slice(LivenessPass *pass, const Slice *slice, Lanes lanes)
{
    lanes = (lanes & low_bits(slice->size)) << slice->offset;
    if (slice->kind == SLICE_REGISTER)
        use_register(pass, slice->reg, lanes);
    else if (slice->kind == SLICE_MEMORY)
        use_runs(pass, pass->facts->accesses[slice->access].runs, lanes);
}

static void use_everything_read(LivenessPass *pass)
{
    const Effects *effects = &pass->step->effects;
    EACH (const RegisterUse, read, effects->reads)
        if (!read->is_optional || !pass->is_essential)
            use_register(pass, read->reg, read->lanes);
    for (size_t i = 0; i < effects->memory.count; i++)
        if (effects->memory.items[i].reads)
            use_runs(pass, pass->facts->accesses[i].runs, UINT64_MAX);
}

/* Whether the block writes a register and puts it back: in part, if it does not declare it. An
 * inferred contract will declare one that is not put back whole. */
static bool is_borrowed(const LivenessPass *pass, unsigned cell)
{
    const Block *block = pass->analysis->block;
    if (block->abi || !pass->written[cell])
        return false;
    Lanes changed = changed_at_exit(pass->analysis, cell);
    bool may_change = block->contract.is_inferred ||
                      has_register(&block->contract.clobbers, pass->machine->cells.items[cell].reg);
    return may_change ? !changed : pass->written[cell] & ~changed;
}

/* Those of some lanes that only save a register: one that the block goes on to use and restore,
 * or, in memory, one that belongs to a caller or is part of a dump. */
static Lanes saved_lanes(const LivenessPass *pass, const Lane *row, Lanes lanes, bool is_memory)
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
        if (is_borrowed(pass, index) ||
            (is_memory &&
             (pass->dumps_registers || has_register(&block->target->preserved, cell->reg))))
            saved |= BIT(lane);
    }
    return saved;
}

/* A store is a result, unless it is to the block's own stack, where it matters only if read. */
static Lanes wanted_in_memory(const LivenessPass *pass, const Access *access)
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

static unsigned written_cell(const LivenessPass *pass, Register reg)
{
    return machine_register_cell(pass->machine, reg,
                                 pass->facts->before.pushed + pass->step->effects.pushes);
}

static Lanes wanted_in_register(const LivenessPass *pass, Register reg)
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

static void use_transfer(LivenessPass *pass, const Transfer *transfer)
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
static bool has_opaque_result(const LivenessPass *pass)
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

static void find_uses(LivenessPass *pass)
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

/* A function's trusted callees are its convention's helpers, whose effects are known. */
static bool has_unknown_convention(const Block *block, const Step *step)
{
    return calls_unknown_handler(step) || (step->is_trusted && !block->abi);
}

/* The lanes of a physical register that the block may leave changed. An inferred contract gives the
 * flags away only if an instruction is known to write them. */
static Lanes lanes_given_away(const Block *block, Register reg)
{
    const Contract *contract = &block->contract;
    const Target *target = block->target;
    if (block->abi)
        return has_register(&target->preserved, reg) ? 0 : UINT64_MAX;
    if (register_role(target, reg) != ROLE_FLAGS)
        return clobbered_lanes(contract, reg);
    bool is_declared = contract->clobbers_flags && !contract->is_inferred;
    return is_declared || target->isa->compilers->assumes_cc ? UINT64_MAX : 0;
}

/* Code outside the block may take any pinned input as an argument, and set any pinned output. If
 * its convention is not known, it may also leave a result in a clobber. */
static void hand_over(LivenessPass *pass)
{
    const Block *block = pass->analysis->block;
    bool may_set_clobbers = pass->is_essential && has_unknown_convention(block, pass->step);
    for (unsigned i = 0; i < pass->liveness->cell_count; i++) {
        const Cell *cell = &pass->machine->cells.items[i];
        if (cell->output && !cell->reg.symbol && pass->is_essential)
            pass->live[i] = 0;
        if (may_set_clobbers && cell->reg.file && !cell->reg.symbol)
            pass->live[i] &= ~lanes_given_away(block, cell->reg);
        if (cell->input && !cell->reg.symbol && !pass->is_essential)
            pass->used[i] |= cell->input_lanes;
    }
}

static void show_registers(LivenessPass *pass, uint32_t index)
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
static Lanes live_if_skipped(const LivenessPass *pass, uint32_t index, const RegisterUse *write)
{
    const Effects *effects = &pass->step->effects;
    /* Flags are skipped for a count of zero, which the caller may well rule out: their old value
     * may be needed, but is not essential. */
    bool is_flags = register_role(pass->analysis->block->target, write->reg) == ROLE_FLAGS;
    bool doubts_search = effects->traits & TRAIT_MAY_KEEP_RESULT &&
                         (!pass->is_essential || pass->analysis->doubts_results);
    if (!is_flags && (doubts_search || effects->traits & TRAIT_ZERO_IF_WRITTEN))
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

static void forget_written(LivenessPass *pass, uint32_t index)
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

static void use_output(LivenessPass *pass, const BlockOperand *output)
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
static void use_result(LivenessPass *pass)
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

void find_step_uses(LivenessPass *pass, uint32_t index)
{
    /* On a goto edge an output may be left unwritten. */
    if (index == STEP_FALL_THROUGH || index == STEP_GOTO)
        EACH (const BlockOperand, output, pass->analysis->block->operands)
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
}
