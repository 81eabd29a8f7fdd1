/* What the rules do not look for, and a repair could bring about: a statement that a compiler
 * refuses, or one that means something else. */
#ifndef INLAY_REPAIR_HAZARDS_H
#define INLAY_REPAIR_HAZARDS_H

#include "read/gnu/gnu.h"
#include "repair/revision.h"

/* How many general registers the compiler must set aside for a statement. */
unsigned register_demand(const GnuReading *reading);

/* Why the revision must not be made, or NULL. `reading` is of the revised statement, and `demand`
 * of the original. */
const char *find_hazard(Arena *arena, const Revision *revision, const GnuReading *reading,
                        unsigned demand);

#endif
