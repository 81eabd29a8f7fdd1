/* Makes an object file of the `asm func`s in a C file, and a header that declares them. */
#ifndef INLAY_WRITE_EXPANSION_BUILD_H
#define INLAY_WRITE_EXPANSION_BUILD_H

#include "write/expansion/definition.h"
#include "write/expansion/expansion.h"

/* A function that the object exports. */
typedef struct Export {
    const FunctionHead *head;
    const FunctionReading *reading;
} Export;

typedef struct Build {
    Expansion expansion; /* holds the messages */
    CScope *scope;
    ARRAY(Export) exports;
    Text object;
} Build;

/* The options have a target. False if there is a mistake. The build must not move afterwards. */
bool build_object(Arena *arena, const char *path, Text text, const ExpansionOptions *options,
                  Build *build);

/* For C and C++, with GCC, Clang or MSVC. */
Text build_header(const Build *build, const char *path);

#endif
