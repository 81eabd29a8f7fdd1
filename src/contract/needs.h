/* The tightest safe contract: what a block's instructions need the compiler to know, whatever was
 * declared. */
#ifndef INLAY_CONTRACT_NEEDS_H
#define INLAY_CONTRACT_NEEDS_H

#include "block/analysis.h"

typedef struct WrittenRegister {
    Register reg; /* physical, with no view */
    Lanes lanes;
    bool is_changed; /* at some exit */
    bool is_named;   /* by an instruction, not just written with all the others */
} WrittenRegister;

typedef struct Needs {
    /* Those that can hold a value, but not the stack pointer. A stack of registers is here whole,
     * if the compiler has to leave it empty. */
    ARRAY(WrittenRegister) registers;
    bool writes_flags;
    bool changes_status; /* of floating point, or another system register */
    bool touches_memory; /* other than its own stack */
    bool writes_memory;  /* likewise */
    bool is_ordering;    /* it is a barrier whatever memory it touches */
    bool is_barrier;     /* it orders memory, or touches some that is not an operand */
    bool is_volatile;    /* where or how often it runs can matter */
    bool falls_through;
    bool uses_stack; /* it moves the stack pointer, or stores below it */
    bool reads_stack_pointer;
    bool looks_into_frame; /* some access is_in_frame */
    bool has_call;
    int64_t call_depth; /* how far it has lowered the stack pointer by then */
    Span odd_call;      /* a call at a depth that cannot be aligned together with the first */
    Span plain_return;  /* a return from whatever function the block is in */
} Needs;

/* Analyses a block in `arena`. False, with a diagnostic, if it cannot be analysed. */
bool find_needs(Arena *arena, const Block *block, Analysis *analysis, Needs *needs,
                Diagnostics *diagnostics);

/* The same, of a block that has been analysed. */
bool read_needs(Analysis *analysis, Needs *needs, Diagnostics *diagnostics);

static inline bool is_in_own_stack(const Access *access)
{
    return access->region == REGION_STACK && access->offset < 0;
}

/* Whether it is to a set place in the frame of the function around the block. To store back what
 * is there is only a fence. */
static inline bool is_in_frame(const Access *access)
{
    return access->region == REGION_STACK && access->is_exact && access->offset >= 0 &&
           !access->is_unchanged;
}

#endif
