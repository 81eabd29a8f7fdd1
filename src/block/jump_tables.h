/* Where in its own function an indirect jump may go. */
#ifndef INLAY_BLOCK_JUMP_TABLES_H
#define INLAY_BLOCK_JUMP_TABLES_H

#include "block/fetch.h"

typedef ARRAY(Place) Places;

typedef struct Destinations {
    Places places;
    Places tables;    /* that name more of them, and that other jumps may use too */
    bool is_computed; /* from the address of code, so it may also land where there is no label */
} Destinations;

static inline bool has_destination(const Destinations *destinations)
{
    return destinations->places.count || destinations->tables.count;
}

/* Those that can be traced from the jump at `place`. A tail call has none. */
Destinations trace_destinations(const Block *block, Place place);

Places table_destinations(const Block *block, Place table);

/* The code whose address the function holds or computes, other than its own start. */
Places taken_places(const Block *block);

#endif
