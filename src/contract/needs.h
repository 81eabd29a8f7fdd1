/* The tightest safe contract: what a block's instructions need the compiler to know, whatever was
 * declared. */
#ifndef INLAY_CONTRACT_NEEDS_H
#define INLAY_CONTRACT_NEEDS_H

#include "block/block.h"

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

typedef struct WrittenRegister {
    Register reg; /* physical, with no view */
    Lanes lanes;
    bool is_changed; /* at some exit */
    bool is_named;   /* by an instruction, not just written with all the others */
} WrittenRegister;

typedef struct Needs {
    OperandNeeds *operands;
    ARRAY(WrittenRegister) registers; /* those that can hold a value, but not the stack pointer */
    bool writes_flags;
    bool is_ordering; /* it is a barrier whatever memory it touches */
    bool is_barrier;  /* it orders memory, or touches some that is not an operand */
    bool is_volatile; /* where or how often it runs can matter */
    bool falls_through;
    bool uses_stack;
    bool has_call;
    int64_t call_depth; /* how far it has lowered the stack pointer by then */
    Span odd_call;      /* a call at a depth that cannot be aligned together with the first */
    Span plain_return;  /* a return from whatever function the block is in */
} Needs;

/* Each operand that the instructions may write is to be marked as an output, and as an input too
 * if it has a value. Narrows the outputs that have a `written_size`, and marks those that only the
 * fall-through delivers. False, with a diagnostic, if the block cannot be analysed. */
bool find_needs(Block *block, Needs *needs, Diagnostics *diagnostics);

#endif
