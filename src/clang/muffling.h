/* Clang tells of `#pragma GCC target` only by a warning, which a source can turn off. So a unit
 * that may have that pragma is parsed again, with the names of such warnings misspelled. */
#ifndef INLAY_CLANG_MUFFLING_H
#define INLAY_CLANG_MUFFLING_H

#include "clang/unit.h"

bool may_set_target(Text text);

/* True if the unit must be parsed again, with the texts that this has put in it. */
bool unmuffle(Unit *unit);

#endif
