/* In a function that it keeps small, at -Os or because it is cold, GCC 12 moves a load that every
 * edge of an `asm goto` shares to before the statement, even if that writes the memory. A barrier
 * on any one edge keeps the load where it is. */
#ifndef INLAY_CONTRACT_GOTO_BARRIER_H
#define INLAY_CONTRACT_GOTO_BARRIER_H

#include "base/text.h"

/* A C statement. Its number keeps it from being merged with that of another edge. */
const char *goto_barrier(Arena *arena, size_t edge);

#endif
