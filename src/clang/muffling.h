/* Clang tells of `#pragma GCC target` only by a warning, which a source can turn off. So a unit
 * that may have that pragma is parsed again, with the names of such warnings misspelled. */
#ifndef INLAY_CLANG_MUFFLING_H
#define INLAY_CLANG_MUFFLING_H

#include "base/text.h"

bool may_set_target(Text text);

/* As long as `text`. It has no start if there is nothing to change. */
Text unmuffled(Arena *arena, Text text);

#endif
