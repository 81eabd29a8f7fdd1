/* Expands macros so that every byte keeps its origin, through # and ## too, and as they were at any
 * point of a unit. Its user says where tokens and definitions come from: libclang's record of the
 * unit, or inlay's own walk through the directives. */
#ifndef INLAY_C_TRACER_H
#define INLAY_C_TRACER_H

#include "c/macros.h"

/* What a name meant from some point on. */
typedef struct MacroVersion {
    CMacro macro;
    size_t position; /* any number that never falls through the unit */
    struct MacroVersion *earlier;
    CTokens line; /* what follows `#define`; if it has no tokens, the source is asked for them */
    bool is_undefined;
    bool is_read;
} MacroVersion;

typedef struct TokenSource TokenSource;

/* The macros of one unit. */
typedef struct Tracer {
    MacroExpander expander;
    CTokens originals;   /* a small token's origin is an index of these */
    TokenSource *source; /* the one that is being read */
} Tracer;

/* Its owner keeps it as its first member. */
struct TokenSource {
    Tracer *tracer;
    size_t now; /* the versions up to this position apply */
    CToken (*take)(TokenSource *source);
    CToken (*peek)(const TokenSource *source);
    /* These two are needed only for versions with no line, and for built-in macros. */
    CTokens (*read_definition)(TokenSource *source, size_t position);
    const char *(*spell_built_in)(TokenSource *source, const CToken *name);
};

/* Its budget is for the caller to set. */
Tracer *tracer_new(Arena *arena);

/* Adds a version after all the others of that name. */
MacroVersion *tracer_define(Tracer *tracer, Text name, size_t position);
void tracer_define_built_in(Tracer *tracer, Text name);

/* NULL if the name is not a macro at that position. */
MacroVersion *tracer_find(const Tracer *tracer, Text name, size_t position);

/* As macros_step, macros_are_idle and condition_holds. */
bool traced_step(TokenSource *source, CToken *token);
bool traced_is_idle(TokenSource *source);
bool traced_condition_holds(TokenSource *source, CTokens condition);

#endif
