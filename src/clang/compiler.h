/* Asks a real compiler what it predefines and where it looks for headers. */
#ifndef INLAY_CLANG_COMPILER_H
#define INLAY_CLANG_COMPILER_H

#include "base/map.h"
#include "base/words.h"

#include <sys/types.h>

typedef struct CompilerFacts {
    Words definitions; /* each as -D takes it */
    Map macros;        /* their values, by name */
    Words quoted;      /* where only `#include "..."` looks, as the compiler spells them */
    Words angled;      /* where it looks next, and `#include <...>` does */
    Words directories; /* the same, resolved */
    Words demoted;     /* those whose -I is ignored, as they are the system's too */
} CompilerFacts;

typedef struct Streams {
    int input;
    bool keeps_messages;   /* standard error is part of the output; otherwise it is dropped */
    const char *directory; /* to run in, or NULL for inlay's own */
} Streams;

/* All that comes through a pipe or a terminal. */
Text read_until_closed(Arena *arena, int descriptor);

/* A compiler that has been started, and must be waited for. All zeros if it could not be. */
typedef struct CompilerRun {
    pid_t process;
    int output;
} CompilerRun;

/* Runs a command that only prints, in the C locale. False if it fails, whatever it has printed. */
bool compiler_run(Arena *arena, const Words *command, Streams streams, Text *output);

/* From all that `-E -dM -v` printed. False if it is not that. */
bool compiler_read_facts(Arena *arena, Text output, CompilerFacts *facts);

/* `name` has no slash, and is looked for only in the absolute directories of PATH. */
CompilerRun compiler_ask(Arena *arena, const char *name, const Words *flags);

/* Waits for the answer. False if the compiler is not there or refuses the flags. */
bool compiler_hear(Arena *arena, CompilerRun run, CompilerFacts *facts);

#endif
