/* Reads one statement that has a contract, and checks each block that it gives. */
#ifndef INLAY_READ_GNU_CHECK_H
#define INLAY_READ_GNU_CHECK_H

#include "block/analysis.h"
#include "read/gnu/gnu.h"

typedef struct Verdict {
    GnuReading *reading; /* holds the findings */
    Analysis *analyses;  /* for each block, if they were kept */
    bool is_analysed;
    bool trusts_callee;
} Verdict;

Verdict gnu_check(Arena *arena, const Statement *statement, bool refine);

/* The same with no refining, and the analyses are kept. */
Verdict gnu_check_keeping(Arena *arena, const Statement *statement);

#endif
