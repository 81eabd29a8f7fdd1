/* A name that only some arms use would draw an "unused" warning where another arm is compiled, so
 * that arm must mention it. But a mention of a type, or of something declared under a different
 * #if, would not compile. This module therefore follows the C around the blocks just closely enough
 * to know some variables for certain. When in doubt it knows nothing, which costs only a warning.
 */
#ifndef INLAY_READ_INLAY_NAMES_H
#define INLAY_READ_INLAY_NAMES_H

#include "base/map.h"
#include "c/lexer.h"
#include "read/inlay/body.h"

/* A block, a parameter list or a conditional group, in which names are declared. */
typedef struct NameRegion {
    bool is_closed;
} NameRegion;

/* A pair of braces, and the statement that is being read in it. */
typedef struct Scope {
    NameRegion *region;
    NameRegion *heading; /* what parentheses declared before its opening brace */
    NameRegion *pending; /* and what they have declared in this statement */
    unsigned parentheses;
    bool is_static;
    bool is_inline;
    bool has_initialiser;
    bool is_not_variable; /* the statement declares a type or a template */
    bool has_angle;       /* so a comma may part the arguments of a template */
} Scope;

/* Of a file, or of one macro. Start one as `{.arena = arena}`. */
typedef struct CNames {
    Arena *arena;
    bool in_macro;
    ARRAY(Text) parameters; /* of the macro */
    ARRAY(Scope) scopes;
    Map declared;
    Lexeme previous; /* other than newlines and qualifiers */
} CNames;

/* To be called for each lexeme of C that the lexer has just taken. `group` may be NULL. */
void names_follow(CNames *names, const Lexer *lexer, NameRegion *group);

/* For a statement that ends with no semicolon. */
void names_end_statement(CNames *names);

bool names_has_parameter(const CNames *names, Text name);

/* Fills in each arm's `foreign_names` and `unset_names`. */
void names_find_foreign(const CNames *names, const Sources *sources, Construct *construct);

#endif
