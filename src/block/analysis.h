/* Everything that is known about what a block does. The rules read this and change nothing. */
#ifndef INLAY_BLOCK_ANALYSIS_H
#define INLAY_BLOCK_ANALYSIS_H

#include "block/values.h"

/* For each step, the lanes of each cell that matter from there on. */
typedef struct Liveness {
    Lanes *before;
    Lanes *used; /* by the step itself */
    size_t cell_count;
} Liveness;

typedef struct Analysis {
    const Block *block;
    Graph graph; /* its order holds only the steps that values reach */
    Machine machine;
    Facts *facts;
    Liveness needed;     /* lanes that anything may read to some purpose; none in a function */
    Liveness essential;  /* lanes that surely reach a result: not those saved, or maybe arguments */
    bool doubts_results; /* what a step with TRAIT_MAY_KEEP_RESULT keeps is essential too */
} Analysis;

/* False, with a diagnostic, if the block cannot be analysed. An analysis takes kilobytes for each
 * instruction, so it is best given an arena of its own. */
bool analyse(Arena *arena, const Block *block, Analysis *analysis, Diagnostics *diagnostics);

void compute_liveness(Analysis *analysis);

bool has_loop(const Analysis *analysis);

static inline Lanes live_before(const Liveness *liveness, uint32_t step, unsigned cell)
{
    return cell < liveness->cell_count ? liveness->before[step * liveness->cell_count + cell] : 0;
}

static inline Lanes used_by(const Liveness *liveness, uint32_t step, unsigned cell)
{
    return cell < liveness->cell_count ? liveness->used[step * liveness->cell_count + cell] : 0;
}

Lanes live_after(const Analysis *analysis, const Liveness *liveness, uint32_t step, unsigned cell);

/* The same when the step's condition, or its opposite, is known to hold; zero is no condition. */
Lanes live_after_if(const Analysis *analysis, const Liveness *liveness, uint32_t index,
                    unsigned cell, uint8_t holds);

/* What becomes of a register's old value on the runs where a step with TRAIT_MAY_KEEP_RESULT or
 * TRAIT_ZERO_IF_WRITTEN leaves it in place. */
typedef struct KeptResult {
    Lanes live;
    bool is_always; /* there are no other runs */
    /* The first step to use it after one that has tested for this very case; else STEP_ENTRY. */
    uint32_t user;
} KeptResult;

KeptResult follow_kept_result(Analysis *analysis, const Liveness *liveness, uint32_t index,
                              unsigned cell);

/* The lanes of a register's cell that a step may write. */
Lanes written_by(Analysis *analysis, uint32_t step, unsigned cell);

/* The lanes of a cell that may differ, at an exit, from what they held on entry. */
Lanes changed_at_exit(const Analysis *analysis, unsigned cell);

/* Up to MAX_LANES bytes of a memory output, from `start`. False past its end, or unless every store
 * to it is followed. */
bool followed_output(Analysis *analysis, const BlockOperand *output, uint64_t start, Run runs[2]);

/* Whether two operands are known to lie in, or point into, the same object. */
bool same_object(const BlockOperand *a, const BlockOperand *b);

/* Whether a register always holds something, though the block was not given it. */
bool is_ambient(const Target *target, Register reg);

static inline bool is_reached(const Analysis *analysis, uint32_t step)
{
    return analysis->facts[step].before.is_reached;
}

#endif
