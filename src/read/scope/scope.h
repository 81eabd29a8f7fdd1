/* What a file's C declares, as one target sees it: enough to know the types in a function's
 * signature, the values of its constants, and which of its symbols are static. */
#ifndef INLAY_READ_SCOPE_SCOPE_H
#define INLAY_READ_SCOPE_SCOPE_H

#include "c/constants.h"
#include "isa/abi.h"
#include "read/scope/preprocessor.h"

/* A function or a variable, at its first declaration. */
typedef struct CObject {
    Text name;
    bool is_static;
    bool has_assembler_name;
    bool is_function_definition;
    /* From its first specifier to the end of its declarator. Nowhere unless the file itself spells
     * that out. */
    Span head;
} CObject;

typedef struct CScope {
    CEnvironment environment;
    Preprocessor preprocessor;
    Map types;
    Map tags;
    Map enumerators;
    Map objects;
    Map foreign;           /* the functions of assembly whose convention is not the system's */
    Map adapted;           /* those of them that have an adapter */
    bool is_packing;       /* since a `#pragma pack` */
    Span first_definition; /* of a function or a variable in the file itself */
    CExcerpt *excerpt;     /* if not NULL, receives the names of types and enumerators */
} CScope;

CScope *read_c_scope(CFile *file, const Target *target);

/* Something that inlay took to be so, as constant expressions for the compiler to confirm. */
typedef struct Assumption {
    const char *condition;
    const char *gnu_condition; /* a further one in GNU C; may be NULL */
    const char *subject;       /* for a message */
    Location origin;
} Assumption;

typedef ARRAY(Assumption) Assumptions;

/* Adds one unless it is there already. */
void assume(Arena *arena, Assumptions *assumptions, Assumption assumption);

/* A function's head, understood. */
typedef struct Prototype {
    const char *name;
    Signature signature;
    const char *section;
    unsigned alignment;
    bool is_weak;
    bool is_hidden;
} Prototype;

/* Both are false, with a diagnostic, for what inlay cannot work out. */
bool read_prototype(CScope *scope, const Construct *construct, Prototype *prototype,
                    Assumptions *assumptions, Diagnostics *diagnostics);
bool read_constant(CScope *scope, const Spelled *expression, int64_t *value,
                   Assumptions *assumptions, Diagnostics *diagnostics);

#endif
