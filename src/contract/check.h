/* Holds what a block's instructions do against what its contract declares. */
#ifndef INLAY_CONTRACT_CHECK_H
#define INLAY_CONTRACT_CHECK_H

#include "block/block.h"
#include "contract/finding.h"

/* Adds a finding for each breach; with `refine`, for each needless declaration too. Returns
 * whether the block calls a routine that has to be taken on trust. */
bool check_block(const Block *block, bool refine, Findings *findings);

/* The finding for text that could not be read. */
Finding finding_not_analysed(Arena *arena, Span span, const char *reason);

#endif
