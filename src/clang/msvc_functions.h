/* Finds the functions of a unit that hold MSVC blocks. */
#ifndef INLAY_CLANG_MSVC_FUNCTIONS_H
#define INLAY_CLANG_MSVC_FUNCTIONS_H

#include "clang/msvc.h"
#include "clang/unit.h"

typedef ARRAY(MsvcFunction) MsvcFunctions;

/* Also excuses the errors that only the masking has caused. */
MsvcFunctions msvc_collect(Unit *unit);

#endif
