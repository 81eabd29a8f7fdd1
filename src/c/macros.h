/* C's macros, and their expansion. Whoever uses this says where tokens and definitions come from:
 * libclang's record of a unit, or inlay's own walk through the directives. */
#ifndef INLAY_C_MACROS_H
#define INLAY_C_MACROS_H

#include "base/map.h"
#include "c/tokens.h"

typedef struct CMacro {
    size_t position;        /* any number that ascends through the unit */
    struct CMacro *earlier; /* of the same name */
    bool has_definition;
    bool takes_arguments;
    bool is_variadic;
    bool is_active; /* it is being expanded */
    ARRAY(Text) parameters;
    CTokens body;
} CMacro;

/* Adds an entry, with no definition yet, after all the others. */
CMacro *macro_add(Arena *arena, Map *macros, Text name, size_t position);

/* The last entry for `name` before `position`, or NULL. */
CMacro *macro_before(const Map *macros, Text name, size_t position);

/* `line` is what follows `#define`. */
void macro_define(Arena *arena, CMacro *macro, CTokens line);

typedef struct MacroExpander MacroExpander;

/* A host keeps its MacroExpander as its first member. */
typedef struct MacroHost {
    CToken (*take)(MacroExpander *expander);
    CToken (*peek)(const MacroExpander *expander);
    CMacro *(*find)(MacroExpander *expander, Text name);
    /* What a name such as __LINE__ stands for, or NULL. A host may have no such function. */
    const char *(*built_in)(MacroExpander *expander, const CToken *name);
} MacroHost;

struct MacroExpander {
    const MacroHost *host;
    Arena *arena;
    Arena *scratch; /* the text of a token is never here */
    size_t budget;  /* of work, in tokens and joined bytes; once it is spent nothing expands */
    struct Replacement *innermost;
    const struct Replacement *floor; /* the argument that is being expanded on its own, if one is */
    unsigned depth;                  /* of such arguments */
    bool owes_space;                 /* to the next token, from a macro's name */
};

/* Takes one token. False if that was a macro's name, whose replacement comes next. */
bool macros_step(MacroExpander *expander, CToken *token);

/* Whether the next token comes from the host itself. */
bool macros_are_idle(MacroExpander *expander);

#endif
