/* GNU as, as an oracle for single lines. llvm-mc can stand in as a variant's assembler. */
#ifndef INLAY_TESTS_ISA_GNU_AS_H
#define INLAY_TESTS_ISA_GNU_AS_H

#include "suite.h"

typedef struct Verdict {
    const char *line;
    const char *bytes;   /* in hex; NULL if it was refused */
    const char *message; /* its error or warning, if it had one */
} Verdict;

/* Fills in each verdict from its line, which must leave the assembler's mode as it was. Fails the
 * test if GNU as cannot be run. */
void ask_gnu_as(Arena *arena, const Variant *variant, Verdict *verdicts, size_t count);

#endif
