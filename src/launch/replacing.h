/* The two ways to make a compiler read replacements in place of its inputs, and still name the
 * user's files in all that it prints and writes. */
#ifndef INLAY_LAUNCH_REPLACING_H
#define INLAY_LAUNCH_REPLACING_H

#include "launch/inputs.h"
#include "launch/scratch.h"

typedef struct Replacing {
    const Compilation *compilation;
    Inputs inputs;
    Scratch scratch; /* not yet open */
    uint64_t key;    /* a hash of the command and the replacements */
} Replacing;

/* Both run the compiler and return its wait status, unless they leave a problem in the scratch. */
int compile_with_overlay(Replacing *replacing); /* Clang */
int compile_in_mirror(Replacing *replacing);    /* GCC */

#endif
