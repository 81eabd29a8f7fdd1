/* What the C around a statement says about reaching it and leaving it. */
#ifndef INLAY_CLANG_CONTROL_H
#define INLAY_CLANG_CONTROL_H

#include "clang/tree.h"

/* Not true of `do ... while (0)`. */
bool control_is_loop(const Node *node);

/* Whether a constant condition or a constant `switch` rules a node out. */
bool control_is_dead(const Tree *tree, Node *node);

bool control_precedes_unreachable(const Node *statement);

#endif
