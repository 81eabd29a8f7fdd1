/* Runs a compiler on the expansions of the files that it would read. */
#ifndef INLAY_LAUNCH_LAUNCH_H
#define INLAY_LAUNCH_LAUNCH_H

#include "clang/words.h"

typedef struct LaunchResult {
    const char *problem; /* why inlay could not do its job, or NULL */
    bool has_mistake;    /* it has been reported, and the compiler was not run */
    int wait_status;     /* otherwise the compiler's */
} LaunchResult;

/* If inlay has nothing to do, this process may become the compiler. `required` is as in
 * ExpansionOptions. */
LaunchResult launch(Arena *arena, const Words *command, const char *required);

#endif
