/* A block's control flow: one step for each instruction that can run, and a few that do nothing. */
#ifndef INLAY_BLOCK_GRAPH_H
#define INLAY_BLOCK_GRAPH_H

#include "block/fetch.h"

typedef struct Edge {
    uint32_t to;
    bool is_trap; /* through a handler, which may set registers */
} Edge;

typedef struct Step {
    Fetched fetched; /* no instruction in a step that only joins or forks */
    Place place;
    Effects effects;
    ARRAY(Edge) edges;
    uint32_t predecessor_count;
    const Symbol *outside; /* the name that it calls or jumps to, if that is not in the block */
    bool calls_out;        /* to a function or a handler, which then returns */
    bool is_trusted;       /* its callee has a convention of its own, and is not checked */
    bool escapes;          /* leaves the block other than to a C label */
    bool returns;          /* escapes to a function's caller; known once values are */
} Step;

static inline bool is_ordinary_call(const Step *step)
{
    return step->calls_out && step->effects.flow == FLOW_CALL && !step->is_trusted;
}

/* Firmware, a hypervisor, or a kernel whose convention the target does not have. */
static inline bool calls_unknown_handler(const Step *step)
{
    return step->effects.flow == FLOW_SYSTEM_CALL && !(step->effects.traits & TRAIT_KNOWN_HANDLER);
}

/* These steps always exist, whether or not they can be reached. */
enum {
    STEP_ENTRY,
    STEP_FALL_THROUGH,
    STEP_GOTO,
};

typedef struct Graph {
    Arena *arena;
    ARRAY(Step) steps;
    ARRAY(uint32_t) order; /* the reachable steps, each before its successors except in a loop */
    bool has_patch;        /* a table has some of a statement's code replaced */
} Graph;

/* Signing a return address is followed as an exclusive or with one of these. */
enum {
    USUAL_SIGNATURE = 1,
    ODD_SIGNATURE = 2,
};

enum {
    BLOCK_SIZE_LIMIT = 1 << 20 /* bytes of code in one section */
};

/* False, with a diagnostic, if some of the code that can run cannot be read. */
bool graph_build(Arena *arena, const Block *block, Graph *graph, Diagnostics *diagnostics);

/* For graph_build: the steps and edges of a whole function. A place in it may have several steps.
 */
bool graph_follow_function(const Block *block, Graph *graph, Diagnostics *diagnostics);

uint32_t graph_add_step(Arena *arena, Graph *graph, Place place);
void graph_add_edge(Arena *arena, Graph *graph, uint32_t from, Edge edge);

/* Where a direct jump or call goes. False if that is outside the block; Step.outside is then set.
 */
bool step_destination(Step *step, Place *place);

/* Where a branch leads when it is taken or not. False unless it has just these two edges. */
static inline bool branch_successor(const Step *step, bool is_taken, uint32_t *next)
{
    if (step->effects.flow != FLOW_BRANCH || !step->effects.target || step->edges.count != 2)
        return false;
    *next = step->edges.items[!is_taken].to;
    return true;
}

bool writes_flags(const Target *target, const Effects *effects);

#endif
