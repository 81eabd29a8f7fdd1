/* Which lanes of its sources a transfer needs, to produce some lanes of its result. */
#ifndef INLAY_BLOCK_DEMAND_H
#define INLAY_BLOCK_DEMAND_H

#include "block/values.h"

/* Each counts from the start of its slice. For TRANSFER_ADDRESS, `a` applies to both registers. */
typedef struct LaneDemand {
    Lanes a;
    Lanes b;
    Lanes c;
} LaneDemand;

LaneDemand transfer_demand(Machine *machine, const Facts *facts, const Effects *effects,
                           const Transfer *transfer, Lanes wanted);

#endif
