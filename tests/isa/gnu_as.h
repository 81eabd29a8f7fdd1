/* GNU as, as an oracle for single instructions. */
#ifndef INLAY_TESTS_ISA_GNU_AS_H
#define INLAY_TESTS_ISA_GNU_AS_H

#include "isa/isa.h"

typedef struct Verdict {
    const char *line;
    const char *bytes; /* in hex; NULL if it was refused */
    bool has_warning;
} Verdict;

/* Fills in each verdict from its line. False if GNU as cannot be run. */
bool ask_gnu_as(Arena *arena, const Mode *mode, Verdict *verdicts, size_t count);

#endif
