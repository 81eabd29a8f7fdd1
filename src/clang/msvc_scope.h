/* Looks up the words of an MSVC block as C would at that place. */
#ifndef INLAY_CLANG_MSVC_SCOPE_H
#define INLAY_CLANG_MSVC_SCOPE_H

#include "clang/msvc.h"
#include "clang/tree.h"
#include "clang/unit.h"

/* Start one as `MsvcIndex index = {.unit = unit}`. It is filled when first needed. */
typedef struct MsvcIndex {
    Unit *unit;
    Map by_name; /* every declaration but a function's own variables */
    Map records; /* their numbers */
} MsvcIndex;

/* Sets the run's declarations. `place` is its first empty statement in the function's tree. */
void msvc_look_up(MsvcIndex *index, const Tree *tree, const Node *place, MsvcRun *run);

/* What msvc_look_up would give as the type of a variable. */
CType msvc_type(const Unit *unit, CXType type);

#endif
