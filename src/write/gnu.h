/* Writes one arm of an `asm { }` block as a GNU C statement. */
#ifndef INLAY_WRITE_GNU_H
#define INLAY_WRITE_GNU_H

#include "contract/finding.h"
#include "read/body.h"

/* A line of C with no directive and no `//` comment, so that lines can be joined. */
typedef struct CodeLine {
    const char *text;
    unsigned depth; /* of indentation */
    Location
        origin;     /* what a compiler's message about it should point at; nowhere if any will do */
    Span statement; /* of the user's, which stands in place of the text; nowhere if there is none */
} CodeLine;

typedef ARRAY(CodeLine) Code;

/* What the arms of one file need defined before them. Start one with its arena. */
typedef struct Prelude {
    Arena *arena;
    bool has_operands;
    ARRAY(const char *) conditions; /* that some statement depends on */
} Prelude;

/* Adds one whole statement, with its semicolon, for an ARM_LINES arm; `target` is NULL for [else].
 * False if it added a diagnostic or an error-level finding. */
bool gnu_write_arm(Sources *sources, const Construct *construct, const Arm *arm,
                   const ArmTarget *target, Prelude *prelude, Code *code, Diagnostics *diagnostics,
                   Findings *findings);

/* Whole lines, which may stand in a translation unit any number of times. */
void gnu_write_prelude(const Prelude *prelude, Buffer *text);

#endif
