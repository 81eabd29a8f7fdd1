/* Asks a real compiler what it predefines and where it looks for headers. This is the only place
 * that runs another program. */
#ifndef INLAY_CLANG_COMPILER_H
#define INLAY_CLANG_COMPILER_H

#include "clang/words.h"

typedef struct CompilerFacts {
    Words definitions; /* each as -D takes it */
    Map macros;        /* their values, by name */
    Words directories;
} CompilerFacts;

/* `name` has no slash, and is looked for only in the absolute directories of PATH. False if it is
 * not there or refuses the flags. */
bool compiler_ask(Arena *arena, const char *name, const Words *flags, CompilerFacts *facts);

#endif
