/* What a function's attributes, and the pragmas before it, say about its code. */
#ifndef INLAY_CLANG_ATTRIBUTES_H
#define INLAY_CLANG_ATTRIBUTES_H

#include "clang/unit.h"

typedef struct Attributes {
    bool is_naked;
    Words target; /* the items of `#pragma GCC target`, then those of the attribute */
} Attributes;

/* For each of the unit's pragmas, the target items that are in force after it. */
const Words *attributes_read_pragmas(Unit *unit);

Attributes attributes_of(Unit *unit, const Words *pragmas, CXCursor function);

/* A function's attributes may be on any of its declarations, and libclang leads only to the first.
 */
void attributes_note_declaration(Unit *unit, CXCursor declaration);

#endif
