/* What one step uses and overwrites, given what is live after it. liveness.c runs this to a fixed
 * point. */
#ifndef INLAY_BLOCK_STEP_USES_H
#define INLAY_BLOCK_STEP_USES_H

#include "block/analysis.h"

typedef struct LivenessPass {
    Analysis *analysis;
    Machine *machine;
    Liveness *liveness;
    bool is_essential;
    const Lanes *written; /* by cell: those that any step writes */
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
} LivenessPass;

/* Adds to `used`, and takes what the step overwrites out of `live`. */
void find_step_uses(LivenessPass *pass, uint32_t index);

#endif
