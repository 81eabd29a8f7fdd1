/* The statements of one file, lowered. Uses that are alike share one function. */
#ifndef INLAY_READ_LOWERING_FILE_H
#define INLAY_READ_LOWERING_FILE_H

#include "base/map.h"
#include "read/lowering/lowering.h"

typedef struct LoweredUse {
    const Statement *statement;
    Lowering *lowering;
    bool must_stay; /* in C, as a later statement of its function takes a register from it */
} LoweredUse;

/* Start one with an arena, a path and a manner. */
typedef struct LoweredFile {
    Arena *arena;
    const char *path;
    Manner manner;
    ARRAY(Lowering *) lowerings;
    ARRAY(LoweredUse) uses; /* one for each statement */
    Map known;
    Map weak;   /* the symbols that file-scope asm has made so */
    Map counts; /* of the functions named after each C function */
} LoweredFile;

/* Takes all the file's statements, in order. They must last as long as it does. */
void lower_file(LoweredFile *file, Statement *const *statements, size_t count);

#endif
