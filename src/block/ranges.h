/* The numbers that a general register may hold on one path, as a range. Values, which hold on all
 * paths at once, fill in wherever the path itself knows nothing. */
#ifndef INLAY_BLOCK_RANGES_H
#define INLAY_BLOCK_RANGES_H

#include "block/values.h"
#include "isa/comparisons.h"

/* A distance that is larger than any object. */
#define UNBOUNDED ((int64_t)1 << 48)

typedef struct Range {
    Lane anchor;    /* what it is an offset from, if it is a pointer */
    int64_t low;    /* if it is unbounded, the part that is known */
    int64_t spread; /* up to the highest; zero for one number; UNBOUNDED for any, lower too */
    int64_t stride; /* the least distance between two of them; zero if there may be only one */
    bool is_meant;  /* a mask says that the author expects both ends */
    uint8_t size;   /* of the low part of the register that it describes; zero for none */
} Range;

/* One step on one path. */
typedef struct Vantage {
    Machine *machine;
    const Effects *effects;
    const Facts *facts;
    const Range *registers; /* by cell, before the step */
    size_t cell_count;
} Vantage;

Range slice_range(const Vantage *vantage, Slice slice);

/* Where an access starts, from where its operand or symbol points. */
Range offset_range(const Vantage *vantage, const MemoryUse *use);

/* Of no size if nothing is known of it. */
Range transfer_range(const Vantage *vantage, const Transfer *transfer);

/* Sets `holds` by comparing two ranges of `size` bytes. False if that does not settle it. */
bool ranges_decide(Range a, Range b, unsigned size, Condition condition, bool *holds);

#endif
