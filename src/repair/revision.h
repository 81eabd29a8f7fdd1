/* A repair is a list of changes to a contract. A revision is what one use of a statement becomes
 * under them: a statement again, which the rules can check before any file is touched. */
#ifndef INLAY_REPAIR_REVISION_H
#define INLAY_REPAIR_REVISION_H

#include "base/edits.h"
#include "contract/finding.h"
#include "clang/statement.h"

typedef struct Change {
    RemedyKind kind;
    size_t operand; /* as the original numbers it */
    /* A clobber, a label, a type to widen to, the spelling of a zero, or a constraint's letter. */
    const char *name;
    const char *replacement; /* for that letter */
} Change;

typedef ARRAY(Change) Repair;

typedef struct RevisedOperand {
    size_t origin;    /* its number in the original; for added zeros, that of their output */
    bool is_moved;    /* from the inputs to the outputs */
    bool is_copied;   /* so that its expression need not change: it may be in a register */
    const char *zero; /* the expression of an added input, or NULL */
    const char *cast; /* the type that it is widened to, or NULL */
} RevisedOperand;

typedef struct Revision {
    const Statement *original;
    const Target *target;
    Statement statement;
    ARRAY(RevisedOperand) operands; /* beside the statement's */
    Edits template;                 /* in the text of the original's */
    const char *opening;            /* these go around that text; NULL if there is nothing */
    const char *closing;
    Words labels; /* that have been made local */
    Words added_clobbers;
    ARRAY(const Clobber *) dropped_clobbers;
} Revision;

Revision revise(Arena *arena, const Target *target, const Statement *original,
                const Repair *repair);

/* What a template must now say for `%number`; the same number if it named nothing. */
size_t revision_renumber(const Revision *revision, size_t number);

#endif
