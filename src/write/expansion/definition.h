/* What one arm of an `asm func` defines on one target, whether it then goes in an object file or in
 * expanded C. */
#ifndef INLAY_WRITE_EXPANSION_DEFINITION_H
#define INLAY_WRITE_EXPANSION_DEFINITION_H

#include "read/function/function.h"
#include "write/object/object.h"

/* Reads the arm, and adds its body. A body of a foreign convention that other files can call gets a
 * local name, and an adapter gets the function's. False after a mistake or an error-level finding.
 */
bool define_function(FunctionReading *reading, ObjectFunctions *functions);

/* A constant assertion that works in C and C++, on one line. */
const char *assertion_text(Arena *arena, const Assumption *assumption, bool is_gnu);

/* Whole lines that define the macro which such an assertion uses. */
extern const char assertion_definition[];

#endif
