/* Expands the macros in a stretch of a file again, keeping the origin of every byte. libclang does
 * not show the tokens that the parser saw. */
#ifndef INLAY_CLANG_EXPANDER_H
#define INLAY_CLANG_EXPANDER_H

#include "clang/macros.h"

typedef struct Expander {
    TokenSource source; /* whose `now` is an epoch */
    Unit *unit;
    CLexer lexer;
    CXSourceLocation start;
    size_t skipped_count; /* of the ranges passed over since the start */
    unsigned counter;     /* stands in for __COUNTER__ */
    bool has_guessed;     /* a number that Clang may have otherwise */
    ARRAY(Span) consumed; /* the file's own tokens */
} Expander;

/* Starts at the outermost macro use that holds `start`, or at `start` if it is in none. */
Expander expander_start(Unit *unit, CXSourceLocation start);

#endif
