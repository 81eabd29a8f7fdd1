/* A command that compiles C or C++, with what its compiler says about itself under those flags. */
#ifndef INLAY_LAUNCH_COMPILATION_H
#define INLAY_LAUNCH_COMPILATION_H

#include "isa/platform.h"
#include "launch/includes.h"
#include "launch/invocation.h"
#include "clang/compiler.h"

typedef struct Compilation {
    Arena *arena;
    Invocation invocation;
    CompilerFacts facts[LANGUAGE_OTHER]; /* for each language that a source is in */
    const Platform *platform;            /* NULL if it builds for none of inlay's */
    bool is_clang;
    bool was_checked;    /* so its warnings have been printed, or hidden */
    Text standard_input; /* if it is a source */
} Compilation;

/* Runs the compiler once for each language. False if it refuses the flags. */
bool compilation_ask(Compilation *compilation);

/* Reads standard input if it is a source, and leaves a copy in its place. Returns NULL, or what
 * went wrong. */
const char *compilation_keep_standard_input(Compilation *compilation);

/* After a compiler has read that copy. */
void compilation_rewind(const Compilation *compilation);

/* Makes `text` what a compiler will find on standard input. Returns NULL, or what went wrong. */
const char *replace_standard_input(Arena *arena, Text text);

/* False if `path` is not a regular file that can be read. A pipe is left unread. */
bool read_regular_file(Arena *arena, const char *path, Text *text);

#endif
