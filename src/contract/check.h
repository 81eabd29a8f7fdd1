/* Holds what a block's instructions do against what its contract declares. */
#ifndef INLAY_CONTRACT_CHECK_H
#define INLAY_CONTRACT_CHECK_H

#include "block/analysis.h"
#include "contract/finding.h"

/* Adds a finding for each breach; with `refine`, for each needless declaration too. Returns
 * whether the block calls a routine that has to be taken on trust. */
bool check_block(const Block *block, bool refine, Findings *findings);

/* The same, and the analysis is kept in `arena`; if there could be none, it has no facts. */
bool check_block_keeping(Arena *arena, const Block *block, bool refine, Findings *findings,
                         Analysis *analysis);

/* The finding for text that could not be read. */
Finding finding_not_analysed(Arena *arena, Span span, const char *reason);

#endif
