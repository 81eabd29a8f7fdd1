/* Each use of a statement, with what it takes to put other code in its place. */
#ifndef INLAY_CLANG_OCCURRENCE_H
#define INLAY_CLANG_OCCURRENCE_H

#include "clang/copy.h"
#include "clang/site.h"
#include "clang/tree.h"

typedef struct Occurrence {
    CXSourceLocation start;
    const Node *node; /* NULL at file scope */
    const Site *site;
    const SpelledAsm *spelled; /* NULL if it was not found among the tokens */
    Span body;                 /* of an external naked function, which is replaced as a whole */
    uint32_t serial;
} Occurrence;

typedef ARRAY(Occurrence) Occurrences;

/* Sets the statement's function and the text of its operands, or exports its labels. */
void occurrence_describe(Unit *unit, Occurrence *occurrence, Statement *statement);

/* Expanded tokens as one line. */
const char *site_text(Arena *arena, const Site *site, TokenRange range);

/* Sorts the occurrences. */
Copy copy_make(Unit *unit, Occurrences *occurrences);

#endif
