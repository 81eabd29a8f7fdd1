/* A file cut so that its statements can be replaced one by one. Headers that hold statements are
 * written out where they are included, and macros that hold them where they are used. */
#ifndef INLAY_CLANG_COPY_H
#define INLAY_CLANG_COPY_H

#include "isa/target.h"

/* The place of one statement, without its semicolon; or of the body of an external naked
 * function. */
typedef struct CopySlot {
    const char *before;
    const char *spelled;
    ARRAY(uint32_t) serials; /* of its instances, or of the statements of that body */
} CopySlot;

/* Either `original`, or each slot in turn and then `after`. */
typedef struct CopyPart {
    const char *original;
    ARRAY(CopySlot) slots;
    const char *after;
} CopyPart;

typedef struct Copy {
    const char *triple;
    ARRAY(Setting) settings;
    bool is_gcc;
    bool is_cxx;
    ARRAY(CopyPart) parts;
} Copy;

#endif
