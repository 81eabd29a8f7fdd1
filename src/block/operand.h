/* What C says about the expression that is an operand. */
#ifndef INLAY_BLOCK_OPERAND_H
#define INLAY_BLOCK_OPERAND_H

#include "isa/compilers.h"

/* A place in memory, relative to something that C names. Within one statement, `p`, `p + 1`,
 * `(long)p`, `*p`, `p->field`, `p[i]` and a local that still holds a copy of `p` have one root;
 * so do `x`, `x.field` and `&x`. */
typedef struct CAddress {
    uint32_t root; /* zero if there is none */
    bool is_exact; /* the offset is known */
    int64_t offset;
} CAddress;

typedef enum Storage {
    STORAGE_UNKNOWN, /* reached through a pointer, or not an lvalue */
    STORAGE_AUTOMATIC,
    STORAGE_STATIC,
} Storage;

/* A compiler cannot know that a volatile object gave what the caller had passed before. */
typedef enum Provider {
    PROVIDER_UNKNOWN,
    PROVIDER_CALLER,
    PROVIDER_VOLATILE_READ,
} Provider;

typedef struct CValue {
    CType type;       /* as written; an array that only memory may hold keeps its size */
    bool is_constant; /* an integer known at compile time */
    int64_t constant;
    const char *symbol; /* the function or static object that it is the address of, or NULL */
    bool is_pointer;    /* under any casts to integers; also an array or a function */
    bool is_lvalue;
    /* Its type awaits the arguments of a template that is never instantiated. Its statement is
     * STATEMENT_UNREADABLE but has every field, so it can be read by trying integer types. */
    bool is_dependent;
    bool is_discarded; /* an output into a local variable whose value is never used afterwards */
    /* It may be in memory, and is a whole variable that no pointer can tell from a copy: it is
     * constant, or it is local and C never takes its address. */
    bool is_unshared;
    bool may_be_lent; /* yet another statement may take its address, as `lea` does */
    bool is_const;
    bool is_plain; /* __typeof__ of it is the type of a variable that it can be assigned to */
    bool is_spent; /* an input that is a local variable alone, whose value is never used again */
    bool is_unassigned; /* an output into a local variable that has been given no value before */
    Provider provider;  /* of an input's value */
    Storage storage;    /* of an lvalue */
    CAddress object;    /* where an lvalue is */
    CAddress pointee;   /* where its value points, on entry to the statement */
} CValue;

#endif
