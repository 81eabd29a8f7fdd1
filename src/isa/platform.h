/* The targets that an arm of inlay's language can name, and how C's preprocessor tells them. */
#ifndef INLAY_ISA_PLATFORM_H
#define INLAY_ISA_PLATFORM_H

#include "isa/target.h"

typedef enum PlatformLines {
    LINES_ALL,
    LINES_QUOTED, /* it has no table, but it has an assembler */
    LINES_NONE,
} PlatformLines;

typedef struct Platform {
    const char *name;
    const char *condition; /* for #if; at most one platform's holds */
    PlatformLines lines;
    bool is_required; /* unless the user says which are */
} Platform;

enum {
    PLATFORM_COUNT = 9
};

extern const Platform platforms[PLATFORM_COUNT];

/* By bare name; NULL if there is none. */
const Platform *platform_named(Text name);

/* For what --target takes: a bare name or a triple, or NULL for the host. NULL if there is none. */
const Platform *platform_find(Arena *arena, const char *name);

/* An extension that an arm can ask for, as in `[x86_64+adx]`. */
typedef struct Extension {
    const char *name;
    const char *condition; /* for #if: the build has it */
    FeatureSet features;   /* the table's, with all that it implies */
} Extension;

/* False if the platform has none of that name; `nearest` is then "; did you mean ...?" or empty. */
bool platform_extension(Arena *arena, const Platform *platform, Text name, Extension *extension,
                        const char **nearest);

#endif
