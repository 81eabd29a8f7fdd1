/* The tightest safe contract for operands whose directions are not declared. */
#ifndef INLAY_CONTRACT_OPERAND_NEEDS_H
#define INLAY_CONTRACT_OPERAND_NEEDS_H

#include "contract/needs.h"

enum {
    NARROWEST_OUTPUT = 4,
    OUTPUT_RANKS = 5, /* sizes of output, each twice the last */
};

typedef struct OperandNeeds {
    bool is_written;
    bool is_written_before_goto; /* on some path to a C label */
    bool is_callees;             /* only a callee or the kernel writes it */
    bool needs_old_value;
    bool may_be_unset; /* that value matters only where the instructions' result is undefined */
    /* If not zero, only this many of its bytes are ever written, and the rest are never read. */
    uint8_t written_size;
    /* How many of its bytes matter on entry, if no output is wider than NARROWEST_OUTPUT << rank.
     */
    uint8_t entry_size[OUTPUT_RANKS];
} OperandNeeds;

/* As find_needs, and returns what each operand needs; or NULL. Each operand that the instructions
 * may write is to be marked as an output, and as an input too if it has a value. Narrows the
 * outputs that have a `written_size`, and marks those that only the fall-through delivers. */
OperandNeeds *find_operand_needs(Block *block, Needs *needs, Diagnostics *diagnostics);

#endif
