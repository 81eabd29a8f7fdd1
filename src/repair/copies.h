/* An input that the instructions change becomes an output. Unless C has no more use for its
 * variable, the output is a copy, declared just before the statement. */
#ifndef INLAY_REPAIR_COPIES_H
#define INLAY_REPAIR_COPIES_H

#include "repair/lists.h"
#include "repair/spelling.h"

/* Adds the moves to `changes`, makes them all, and declares the copies. This comes after the other
 * edits, as it may indent them. NULL, or why it cannot be done. */
const char *spell_lists(Speller *speller, ListChanges changes[PART_COUNT]);

#endif
