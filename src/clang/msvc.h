/* The MSVC `__asm` blocks of one function and what C says around them, as plain data that outlives
 * libclang. */
#ifndef INLAY_CLANG_MSVC_H
#define INLAY_CLANG_MSVC_H

#include "clang/msvc_name.h"
#include "clang/statement.h"

/* Marks, in MsvcSite.remains, where the tokens of a line began. */
#define MSVC_SLOT '\1'

typedef struct MsvcDeclaration {
    const char *name;
    MsvcName facts;
    uint32_t record;      /* the structure that is its type or its elements', or zero */
    uint32_t owner;       /* the structure that has this field; zero for a name in scope */
    bool is_internal;     /* other files cannot name it */
    const char *obstacle; /* why no block can use it, or NULL */
} MsvcDeclaration;

typedef ARRAY(MsvcDeclaration) MsvcDeclarations;

/* A block, or several with no C between them. */
typedef struct MsvcRun {
    const char *before; /* the C that precedes it in its site */
    Statement origin;   /* its template is the block's text; it may have an obstacle */
    ARRAY(const char *) words;
    MsvcDeclarations declarations; /* of those words */
    const char *result_spelling;   /* the function's type, if it may end with this run */
    CType result_type;
} MsvcRun;

/* A stretch of a file: blocks, or uses of macros that hold some. */
typedef struct MsvcSite {
    FilePlace place;
    uint32_t begin; /* offsets in the file */
    uint32_t end;
    const char *remains; /* the stretch without its tokens: space, comments and directives */
    ARRAY(MsvcRun) runs;
    const char *after; /* the C that follows the last run */
} MsvcSite;

typedef struct MsvcFunction {
    const char *name;
    uint32_t end; /* in its last site's file, if a declaration can follow it there; else zero */
    ARRAY(MsvcSite) sites;
    ARRAY(const char *) gotos; /* the labels that C jumps to and does not define */
    bool may_be_retargeted;    /* by inlining: some function near it has a `target` attribute */
} MsvcFunction;

#endif
