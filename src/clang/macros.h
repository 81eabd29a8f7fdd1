/* The macros of a unit, as they stood at any point in it. A point is an epoch: the number of
 * definitions that came before. */
#ifndef INLAY_CLANG_MACROS_H
#define INLAY_CLANG_MACROS_H

#include "clang/tokens.h"
#include "clang/unit.h"

typedef struct CMacro {
    size_t index;           /* among the unit's definitions */
    struct CMacro *earlier; /* of the same name */
    bool is_read;
    bool takes_arguments;
    bool is_variadic;
    bool is_active; /* it is being expanded */
    ARRAY(Text) parameters;
    CTokens body;
} CMacro;

size_t macros_epoch(const Unit *unit, CXSourceLocation location);

/* The last definition of `name` before `epoch`, or NULL. libclang keeps no record of #undef or of
 * `#pragma pop_macro`, so what is expanded with it must be checked against Clang's result. */
CMacro *macros_find(Unit *unit, Text name, size_t epoch);

#endif
