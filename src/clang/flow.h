/* Where a function reads and writes its local variables. One pass finds it all; each question is
 * then a search among sorted positions. An answer that allows more is given only when it is sure.
 */
#ifndef INLAY_CLANG_FLOW_H
#define INLAY_CLANG_FLOW_H

#include "base/map.h"
#include "clang/tree.h"

typedef ARRAY(size_t) Positions;

typedef struct Variable {
    const Node *declaration;
    bool escapes; /* it is volatile, or may be reached other than by its name */
    size_t last_read;
    const Node *placer; /* the last asm statement that may be given its address */
    bool has_several_placers;
    Positions writes;
} Variable;

typedef struct DataFlow {
    Arena *arena;
    Tree tree;
    Map variables;
    const Node **loops;     /* by position, the innermost loop around each node */
    Positions entries;      /* labels and cases */
    Positions stores;       /* whatever may write memory */
    size_t jumps_back_from; /* the last goto to an earlier label, or zero */
    size_t jumps_back_to;   /* the first such label */
} DataFlow;

/* Positions that may run between two moments. */
typedef struct Window {
    size_t begin;
    size_t end;
} Window;

/* The outputs of asm statements must have their direction. If the tree `is_partial`, because
 * Clang dropped some of the function, every variable escapes. */
DataFlow flow_analyse(Arena *arena, Tree tree, bool is_partial);

/* The automatic variable that an expression names, or NULL. */
const Variable *flow_variable(const DataFlow *flow, const Node *reference);

/* Whether no read of the variable can follow the statement. */
bool flow_is_unused_after(const DataFlow *flow, const Variable *variable, const Node *statement);

/* Whether nothing that is written before the statement gives the variable a value. */
bool flow_is_unassigned_before(const Variable *variable, const Node *statement);

/* Whether it is a parameter that nothing changes. */
bool flow_keeps_argument(const Variable *variable);

/* The expression whose value the variable holds whenever the statement starts, and the window since
 * that was evaluated; or NULL. */
const Node *flow_definition(const DataFlow *flow, const Variable *variable, const Node *statement,
                            Window *window);

/* With no variable, asks about memory. */
bool flow_may_change(const DataFlow *flow, const Variable *variable, Window window);

#endif
