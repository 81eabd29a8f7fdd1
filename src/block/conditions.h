/* Two conditional writes with opposite conditions set a register between them. */
#ifndef INLAY_BLOCK_CONDITIONS_H
#define INLAY_BLOCK_CONDITIONS_H

#include "block/graph.h"

/* Sets Step.is_completed on the first of each such pair. */
void find_completed_steps(const Target *target, Graph *graph);

#endif
