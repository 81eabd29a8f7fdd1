/* The macros of a unit, as they stood at any point in it. A point is an epoch: the number of
 * definitions that came before. A macro's position is the epoch just after its definition. */
#ifndef INLAY_CLANG_MACROS_H
#define INLAY_CLANG_MACROS_H

#include "c/tracer.h"
#include "clang/unit.h"

/* Adds the directive that Clang makes of -D or -U, whichever the letter is. */
void macros_write_flag(Buffer *text, char letter, const char *value);

size_t macros_epoch(const Unit *unit, CXSourceLocation location);

/* What follows `#define`. A predefined macro is in no file, but libclang has its tokens. */
const char *macros_spell_definition(const Unit *unit, CXCursor definition);

/* libclang keeps no record of #undef or of `#pragma pop_macro`, so what is expanded with this must
 * be checked against Clang's result. */
Tracer *macros_tracer(Unit *unit);

/* Where the name is in a definition. Zero if that is in no file. */
Location macros_place(Unit *unit, size_t position);

/* The tokens after its `#define`. */
CTokens macros_definition(Unit *unit, size_t position);

#endif
