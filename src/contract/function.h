/* Holds a whole function's instructions against its calling convention. */
#ifndef INLAY_CONTRACT_FUNCTION_H
#define INLAY_CONTRACT_FUNCTION_H

#include "assemble/assembly.h"
#include "block/frame.h"
#include "contract/finding.h"

typedef struct Function {
    const char *name;
    Span span; /* of its arm's heading */
    const Signature *signature;
    const Abi *abi;
    Sources *sources;
    Assembly assembly; /* with its items and relocations; it starts in the first section */
    Map other_abis;    /* for each symbol that does not have this function's convention, its Abi */
} Function;

/* Adds a finding for each breach, and derives the frame from the same analysis. */
void check_function(const Function *function, Frame *frame, Findings *findings);

#endif
