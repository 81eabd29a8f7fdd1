/* Follows values forwards through a block, until what each step starts with has settled. */
#ifndef INLAY_BLOCK_VALUES_H
#define INLAY_BLOCK_VALUES_H

#include "block/graph.h"
#include "block/machine.h"

typedef struct Facts {
    State before;
    State after;
    Access *accesses; /* one for each of the step's memory uses */
} Facts;

/* The facts for each step. Also adds to the steps' effects what callees and handlers do. */
Facts *track_values(Machine *machine, Graph *graph);

/* The lanes of a slice before a step. */
void read_slice(Machine *machine, const Facts *facts, const Slice *slice, Lane lanes[MAX_LANES]);

/* The lanes that a transfer produces; LANE_UNKNOWN where nothing can be said. */
void evaluate_transfer(Machine *machine, const Facts *facts, const Effects *effects,
                       const Transfer *transfer, Lane lanes[MAX_LANES]);

/* The count of a shift or rotation. False unless it is known and less than an element's bits. */
bool shift_count(Machine *machine, const Facts *facts, const Transfer *transfer, unsigned *count);

/* Whether a TRANSFER_SWAP_IF_EQUAL would store just what it expects, and so is only a load. */
bool swaps_nothing(Machine *machine, const Facts *facts, const Transfer *transfer);

/* The other kinds say only what each lane depends on. */
static inline bool is_computable(const Transfer *transfer)
{
    return transfer->kind != TRANSFER_CARRYING && transfer->kind != TRANSFER_ELEMENTS &&
           transfer->kind != TRANSFER_PICK;
}

static inline unsigned element_size(const Transfer *transfer)
{
    return transfer->element ? transfer->element : transfer->to.size;
}

#endif
