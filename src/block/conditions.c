/* Liveness along a run of conditional instructions, for one outcome of their condition. It shows
 * that two writes with opposite conditions set a register between them, and that neither disturbs
 * the other's input; and whether a statement sees to the case in which an instruction gives no
 * result. */
#include "block/analysis.h"
#include "isa/comparisons.h"

enum {
    SEARCH_LIMIT = 16 /* steps */
};

bool writes_flags(const Target *target, const Effects *effects)
{
    EACH (const RegisterUse, write, effects->writes)
        if (register_role(target, write->reg) == ROLE_FLAGS)
            return true;
    return false;
}

/* Whether a step writes a flag that a conditional one tests. */
static bool disturbs_test(const Target *target, const Effects *effects, const Effects *testing)
{
    EACH (const RegisterUse, write, effects->writes)
        if (register_role(target, write->reg) == ROLE_FLAGS &&
            write->lanes & lanes_read(testing, write->reg))
            return true;
    return false;
}

static bool does_nothing(const Effects *effects, uint8_t holds)
{
    EACH (const MemoryUse, use, effects->memory)
        if (!use->is_optional)
            return false;
    return effects->condition == (holds ^ 1);
}

Lanes live_after_if(const Analysis *analysis, const Liveness *liveness, uint32_t index,
                    unsigned cell, uint8_t holds)
{
    const Target *target = analysis->block->target;
    const Step *step = &analysis->graph.steps.items[index];
    const Effects *testing = &step->effects;
    Register reg = analysis->machine.cells.items[cell].reg;
    Lanes live = 0;
    Lanes intact = UINT64_MAX;
    for (unsigned distance = 0; holds && distance < SEARCH_LIMIT; distance++) {
        if (step->edges.count != 1 || step->effects.flow != FLOW_NEXT ||
            (!does_nothing(&step->effects, holds) &&
             disturbs_test(target, &step->effects, testing)))
            break;
        uint32_t next = step->edges.items[0].to;
        step = &analysis->graph.steps.items[next];
        if (!step->effects.condition && (!step->fetched.instruction || step->calls_out))
            break;
        index = next;
        if (does_nothing(&step->effects, holds))
            continue;
        live |= used_by(liveness, index, cell) & intact;
        EACH (const RegisterUse, write, step->effects.writes)
            if (same_register(write->reg, reg) &&
                (!write->is_optional || step->effects.condition == holds))
                intact &= ~write->lanes;
    }
    return live | (live_after(analysis, liveness, index, cell) & intact);
}

static bool has_bit_set(const Analysis *analysis, Lane lane)
{
    uint32_t maker;
    if (lane_is_constant(lane))
        return lane != 0;
    unsigned position = lane & BYTE_MASK;
    if (!lane_is_result(&analysis->machine.quantities, lane - position, &maker) ||
        position >= sizeof(uint64_t))
        return false;
    EACH (const Transfer, transfer, analysis->graph.steps.items[maker].effects.transfers)
        if (transfer->kind == TRANSFER_OR && transfer->b.kind == SLICE_CONSTANT &&
            transfer->to.kind == SLICE_REGISTER && !transfer->to.offset)
            return (uint64_t)transfer->b.constant >> BYTE_BITS * position & BYTE_MASK;
    return false;
}

/* False if the step's source is known not to be zero. */
static bool may_search_zero(Analysis *analysis, uint32_t index, bool *is_always)
{
    const Effects *effects = &analysis->graph.steps.items[index].effects;
    *is_always = !effects->memory.count;
    if (effects->memory.count)
        return true;
    EACH (const RegisterUse, read, effects->reads) {
        unsigned cell = machine_register_cell(&analysis->machine, read->reg, 0);
        const Lane *row = state_row(&analysis->machine, &analysis->facts[index].before, cell);
        EACH_BIT (lane, read->lanes) {
            *is_always &= row[lane] == 0;
            if (has_bit_set(analysis, row[lane]))
                return false;
        }
    }
    return true;
}

/* Whether a step tests the zero flag; and if so, whether it acts when that is `is_set`. */
static bool tests_zero(const Analysis *analysis, const Step *step, bool is_set, bool *acts)
{
    if (!step->fetched.instruction)
        return false;
    Comparison test =
        find_comparison(analysis->block->target->isa, step->fetched.instruction, &step->effects);
    if (test.kind != COMPARISON_OF_FLAGS ||
        (test.condition != CONDITION_EQ && test.condition != CONDITION_NE))
        return false;
    *acts = (test.condition == CONDITION_EQ) == is_set;
    return true;
}

KeptResult follow_kept_result(Analysis *analysis, const Liveness *liveness, uint32_t index,
                              unsigned cell)
{
    KeptResult kept = {0};
    const Step *steps = analysis->graph.steps.items;
    bool is_search = steps[index].effects.traits & TRAIT_MAY_KEEP_RESULT;
    if (is_search && !may_search_zero(analysis, index, &kept.is_always))
        return kept;
    Lanes intact = written_by(analysis, index, cell);
    bool has_flag = true;
    bool is_tested = false;
    index = steps[index].edges.count ? steps[index].edges.items[0].to : index;
    for (unsigned distance = 0; intact && distance < SEARCH_LIMIT; distance++) {
        const Step *step = &steps[index];
        bool acts = true;
        bool tests = has_flag && tests_zero(analysis, step, is_search, &acts);
        is_tested |= tests;
        if (tests && branch_successor(step, acts, &index))
            continue;
        if (step->edges.count != 1 || step->calls_out || step->escapes)
            break;
        if (!tests || acts) {
            Lanes used = used_by(liveness, index, cell) & intact;
            if (used && is_tested && !kept.live)
                kept.user = index;
            kept.live |= used;
            /* What another write leaves is live before it, so only a sure one needs following. */
            if (!tests && written_by(analysis, index, cell))
                break;
            intact &= ~written_by(analysis, index, cell);
        }
        has_flag &= !writes_flags(analysis->block->target, &step->effects);
        index = step->edges.items[0].to;
    }
    kept.live |= live_before(liveness, index, cell) & intact;
    return kept;
}
