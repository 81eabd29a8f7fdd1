/* Liveness along a run of conditional instructions, for one outcome of their condition. It shows
 * that two writes with opposite conditions set a register between them, and that neither disturbs
 * the other's input. */
#include "block/analysis.h"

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
    Register reg = analysis->machine.cells.items[cell].reg;
    Lanes live = 0;
    Lanes intact = UINT64_MAX;
    for (unsigned distance = 0; holds && distance < SEARCH_LIMIT; distance++) {
        if (step->edges.count != 1 || step->effects.flow != FLOW_NEXT ||
            (!does_nothing(&step->effects, holds) && writes_flags(target, &step->effects)))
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
