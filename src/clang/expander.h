/* Expands the macros in a stretch of a file again, keeping the origin of every byte. libclang does
 * not show the tokens that the parser saw. */
#ifndef INLAY_CLANG_EXPANDER_H
#define INLAY_CLANG_EXPANDER_H

#include "clang/macros.h"

/* Tokens that wait to be scanned: a macro's replacement, or an argument. */
typedef struct Replacement {
    CTokens tokens;
    size_t next;
    CMacro *macro;
    struct Replacement *outer;
} Replacement;

typedef struct Expander {
    Unit *unit;
    Arena *scratch; /* the text of a token is never here */
    Lexer lexer;
    CXSourceLocation start;
    size_t epoch;
    size_t skipped_count; /* of the ranges passed over since the start */
    Replacement *innermost;
    const Replacement *floor; /* the argument that is being expanded on its own, if one is */
    bool owes_space;          /* to the next token, from a macro's name */
    unsigned counter;         /* stands in for __COUNTER__ */
    bool has_guessed;         /* a number that Clang may have otherwise */
    ARRAY(Span) consumed;     /* the file's own tokens */
} Expander;

/* Starts at the outermost macro use that holds `start`, or at `start` if it is in none. */
Expander expander_start(Unit *unit, CXSourceLocation start);

/* Takes one token. False if that was a macro's name, whose replacement comes next. */
bool expander_step(Expander *expander, CToken *token);

/* Whether the next token comes from the file itself. */
bool expander_is_idle(Expander *expander);

#endif
