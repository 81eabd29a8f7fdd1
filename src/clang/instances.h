/* An operand such as `"i"(n)` is a constant only once its function has been inlined. */
#ifndef INLAY_CLANG_INSTANCES_H
#define INLAY_CLANG_INSTANCES_H

#include "clang/statement.h"
#include "clang/tree.h"
#include "clang/unit.h"

typedef ARRAY(Statement) Instances;

/* The statement once for each set of values that the file's calls give such operands. It is alone
 * and unchanged if it has none, or if some call's values cannot be told. `node` may be NULL. */
Instances instances_find(Unit *unit, const Node *node, const Statement *statement);

#endif
