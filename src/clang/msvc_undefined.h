/* libclang keeps no record of #undef, and a block has no parse to check its expansion against. So
 * its file is searched for that directive. */
#ifndef INLAY_CLANG_MSVC_UNDEFINED_H
#define INLAY_CLANG_MSVC_UNDEFINED_H

#include "clang/macros.h"

typedef ARRAY(MacroVersion *) MacroVersions;

/* Those of `epoch` that the file of `before` has undefined by that place. */
MacroVersions msvc_undefined(Unit *unit, Location before, size_t epoch);

#endif
