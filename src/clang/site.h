/* Asm statements as they are spelled. A site is the least stretch of a file that holds a whole
 * statement: the statement itself, or the use of a macro, which may hold many. */
#ifndef INLAY_CLANG_SITE_H
#define INLAY_CLANG_SITE_H

#include "clang/expander.h"
#include "clang/statement.h"

/* Indices into a site's tokens. */
typedef struct TokenRange {
    size_t begin;
    size_t end;
} TokenRange;

typedef struct SpelledAsm {
    Statement statement; /* with only what the tokens tell */
    Location keyword;
    TokenRange tokens;
    ARRAY(TokenRange) expressions; /* of the operands, with their parentheses */
    bool may_be_label;             /* as in `int x asm("y")` */
    bool is_found;                 /* in Clang's tree */
} SpelledAsm;

typedef struct Site {
    Span span;
    CTokens tokens; /* expanded */
    ARRAY(Span) consumed;
    ARRAY(SpelledAsm) statements;
    size_t next_match; /* statements are looked for in the order in which they are spelled */
    bool has_guess;    /* of __COUNTER__ or __LINE__, so its digits may differ from Clang's */

    /* These are set only within a declaration that has an error. */
    CXCursor owner;    /* that declaration */
    const char *error; /* the first in the site, or NULL */
    bool is_wrong;     /* for GCC too, so a stand-in must not hide the error */
    bool in_template;
} Site;

typedef ARRAY(Site *) Sites;

Site *site_at(Unit *unit, CXSourceLocation location);

/* The sites in a declaration that hold statements, whether or not Clang kept them, unless the skim
 * hid them from it. */
Sites sites_within(Unit *unit, CXCursor declaration);

#endif
