/* Which bytes of an object a statement's memory operands cover, and whether an access keeps to
 * them. */
#ifndef INLAY_CONTRACT_COVERAGE_H
#define INLAY_CONTRACT_COVERAGE_H

#include "contract/rules.h"

/* No two of them overlap or meet. */
typedef ARRAY(Interval) Intervals;

void intervals_add(Arena *arena, Intervals *intervals, Interval added);
bool intervals_hold(const Intervals *intervals, Interval part);

/* Where a memory operand lies, from where another operand over the same object points. False if C
 * computes that at run time. An operand of unknown size has no end. */
bool operand_interval(const BlockOperand *operand, const BlockOperand *from, Interval *interval);

/* From the best to the worst. */
typedef enum Cover {
    COVER_WHOLE,
    COVER_IF_BOUNDED, /* as long as an offset or a count that is not known keeps it inside */
    COVER_IF_MASKED,  /* as long as a mask leaves out the rest */
    COVER_NO_ROOM,    /* its offset or count varies, and at most one value of that is covered */
    COVER_OVERRUN,    /* an operand is over the same object, but provably not over these bytes */
    COVER_NONE,
} Cover;

typedef struct Coverage {
    Cover cover;
    Interval bytes; /* of an overrun, from where the access's operand points */
} Coverage;

/* The stack that the block owns, and what C cannot see, count as covered. */
Coverage find_coverage(Checker *checker, uint32_t step, const Access *access, bool needs_output);

static inline bool is_breach(Cover cover)
{
    return cover >= COVER_NO_ROOM;
}

/* They are followed when first asked for. */
const FollowedPaths *checker_paths(Checker *checker);

#endif
