/* Runs a block on ranges, one path at a time, to learn which bytes each access through an operand
 * reaches. A loop with a known count is unrolled. This costs more than values do, so it is only for
 * the blocks in which those leave an offset or a size open. */
#ifndef INLAY_BLOCK_PATHS_H
#define INLAY_BLOCK_PATHS_H

#include "block/analysis.h"
#include "block/ranges.h"

/* The offsets from `start`, up to but not including `end`. */
typedef struct Interval {
    int64_t start;
    int64_t end;
} Interval;

/* Brings an offset in so far that sums of a few cannot overflow. */
static inline int64_t near_offset(int64_t offset)
{
    return offset < -UNBOUNDED ? -UNBOUNDED : offset > UNBOUNDED ? UNBOUNDED : offset;
}

/* One run of one access. Offsets are from where the access's operand points. */
typedef struct Touch {
    uint32_t step;
    const Access *access;
    Interval reach; /* holds every byte that it may touch */
    /* Each byte of this is the first or the last of the access for some input that the statement
     * provides for, or lies between those. It may be empty. */
    Interval proved;
    bool is_whole;      /* it touches all of `reach`, for every input that takes the path */
    int64_t most_bytes; /* that it touches */
    int64_t least_room; /* in which its offset or its count has some point in varying */
    const struct Touch *earlier; /* on its path */
} Touch;

typedef ARRAY(const Touch *) Touches;

typedef struct PathEnd {
    const Touch *last;
    bool is_exact; /* it reaches the fall-through, and stands for no longer path */
} PathEnd;

typedef struct FollowedPaths {
    Touches *by_step;
    ARRAY(PathEnd) ends; /* all but those that leave some other way */
} FollowedPaths;

FollowedPaths follow_paths(Analysis *analysis);

/* Whether a mask may leave out some of an access's bytes, and keep the rest. */
static inline bool is_masked(const Effects *effects, const MemoryUse *use)
{
    return use->is_optional && !effects->condition && !(effects->traits & TRAIT_ORDERS_MEMORY);
}

#endif
