#include "block/conditions.h"

enum {
    SEARCH_LIMIT = 16 /* steps between the two */
};

static bool writes_flags(const Target *target, const Effects *effects)
{
    EACH (const RegisterUse, write, effects->writes)
        if (target->isa->files[write->reg.file].role == ROLE_FLAGS)
            return true;
    return false;
}

/* Walks on from the step as if its condition had failed, until the register is written. */
static bool is_written_otherwise(const Target *target, const Graph *graph, const Step *step,
                                 const RegisterUse *write)
{
    uint8_t condition = step->effects.condition;
    for (unsigned distance = 0; distance < SEARCH_LIMIT && step->edges.count == 1; distance++) {
        step = &graph->steps.items[step->edges.items[0].to];
        const Effects *effects = &step->effects;
        if (effects->condition == condition)
            continue;
        if (lanes_read(effects, write->reg) & write->lanes)
            return false;
        Lanes written = lanes_written(effects, write->reg);
        if (effects->condition == (condition ^ 1) && !(write->lanes & ~written))
            return true;
        if (writes_flags(target, effects) || step->calls_out)
            return false;
    }
    return false;
}

void find_completed_steps(const Target *target, Graph *graph)
{
    EACH (Step, step, graph->steps) {
        step->is_completed = step->effects.condition != 0;
        EACH (const RegisterUse, write, step->effects.writes)
            if (step->is_completed && write->is_optional)
                step->is_completed = is_written_otherwise(target, graph, step, write);
    }
}
