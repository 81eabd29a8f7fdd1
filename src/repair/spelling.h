/* Turns a revision into edits of the places where its statement is spelled. */
#ifndef INLAY_REPAIR_SPELLING_H
#define INLAY_REPAIR_SPELLING_H

#include "repair/revision.h"
#include "repair/written.h"

/* Every use of the text that one repair would change. */
typedef ARRAY(const Statement *) Uses;

typedef struct Speller {
    Arena *arena;
    Manuscripts *manuscripts;
    const Uses *uses;
    const Revision *revision; /* of one of them */
    Written written;
    Edits edits;
} Speller;

/* Adds to `edits`, and returns NULL; or returns why the revision cannot be written. */
const char *spell_revision(Arena *arena, Manuscripts *manuscripts, const Uses *uses,
                           const Revision *revision, Edits *edits);

#endif
