/* Works out where an address points, from what its registers hold. */
#ifndef INLAY_BLOCK_ACCESS_H
#define INLAY_BLOCK_ACCESS_H

#include "block/machine.h"

Word address_value(Machine *machine, const State *state, const Address *address, unsigned size);

Access resolve_access(Machine *machine, const State *state, const MemoryUse *use);

#endif
