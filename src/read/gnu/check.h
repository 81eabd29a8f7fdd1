/* Reads one statement that has a contract, and checks each block that it gives. */
#ifndef INLAY_READ_GNU_CHECK_H
#define INLAY_READ_GNU_CHECK_H

#include "read/gnu/gnu.h"

typedef struct Verdict {
    const GnuReading *reading; /* holds the findings */
    bool is_analysed;
    bool trusts_callee;
} Verdict;

Verdict gnu_check(Arena *arena, const Statement *statement, bool refine);

#endif
