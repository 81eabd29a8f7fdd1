/* Where in its own function an indirect jump may go. */
#ifndef INLAY_BLOCK_JUMP_TABLES_H
#define INLAY_BLOCK_JUMP_TABLES_H

#include "block/fetch.h"

typedef ARRAY(Place) Places;

typedef struct Destinations {
    Places places;
    bool is_computed; /* from the address of code, so it may also land where there is no label */
} Destinations;

/* Those that can be traced from the jump at `place`. A tail call has none. */
Destinations trace_destinations(const Block *block, Place place);

/* The code whose address the function holds or computes, other than its own start. */
Places taken_places(const Block *block);

#endif
