/* The macros of a unit, as they stood at any point in it. A point is an epoch: the number of
 * definitions that came before. A macro's position is the epoch at its definition. */
#ifndef INLAY_CLANG_MACROS_H
#define INLAY_CLANG_MACROS_H

#include "c/macros.h"
#include "clang/unit.h"

size_t macros_epoch(const Unit *unit, CXSourceLocation location);

/* What follows `#define`. A predefined macro is in no file, but libclang has its tokens. */
const char *macros_spell_definition(const Unit *unit, CXCursor definition);

/* The last definition of `name` before `epoch`, or NULL. libclang keeps no record of #undef or of
 * `#pragma pop_macro`, so what is expanded with it must be checked against Clang's result. */
CMacro *macros_find(Unit *unit, Text name, size_t epoch);

#endif
