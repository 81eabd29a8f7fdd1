/* Writes one arm of an `asm { }` block as a GNU C statement. */
#ifndef INLAY_WRITE_PORTABLE_PORTABLE_H
#define INLAY_WRITE_PORTABLE_PORTABLE_H

#include "base/words.h"
#include "contract/finding.h"
#include "read/inlay/body.h"
#include "write/code.h"

/* What the arms of one file need defined before them. Start one with its arena. */
typedef struct Prelude {
    Arena *arena;
    bool has_operands;
    Words conditions; /* that some statement depends on */
} Prelude;

/* Adds one whole statement, with its semicolon, for an ARM_LINES arm; `target` is NULL for [else].
 * False if it added a diagnostic or an error-level finding. */
bool gnu_write_arm(Sources *sources, const Construct *construct, const Arm *arm,
                   const ArmTarget *target, Prelude *prelude, Code *code, Diagnostics *diagnostics,
                   Findings *findings);

/* Whole lines, which may stand in a translation unit any number of times. */
void gnu_write_prelude(const Prelude *prelude, Buffer *text);

#endif
