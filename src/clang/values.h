/* Works out what C says about the operands of an asm statement. */
#ifndef INLAY_CLANG_VALUES_H
#define INLAY_CLANG_VALUES_H

#include "clang/flow.h"
#include "clang/statement.h"
#include "clang/unit.h"

/* Sets `value` and `register_name` in each operand. The node's children are their expressions. */
void values_describe(Unit *unit, const DataFlow *flow, const Node *node, Statement *statement);

#endif
