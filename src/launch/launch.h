/* Runs a compiler on the expansions of the files that it would read. */
#ifndef INLAY_LAUNCH_LAUNCH_H
#define INLAY_LAUNCH_LAUNCH_H

#include "write/expansion/expansion.h"
#include "clang/project.h"

/* Sees each source that may have assembly, before the compiler does. */
typedef struct SourceChecker {
    void *context;
    /* Reports what it finds, the warnings of inlay's own constructs too. False stops the command.
     * `expanding` is NULL if the compiler has not said what it builds for. */
    bool (*check)(void *context, const Project *project, const ExpansionOptions *expanding);
    bool reads_system_headers;
} SourceChecker;

typedef struct LaunchResult {
    const char *problem; /* why inlay could not do its job, or NULL */
    bool has_mistake;    /* it has been reported, and the compiler was not run */
    int wait_status;     /* otherwise the compiler's */
} LaunchResult;

/* If inlay has nothing to do, this process may become the compiler. `required` is as in
 * ExpansionOptions, and `checker` may be NULL. */
LaunchResult launch(Arena *arena, const Words *command, const char *required,
                    const SourceChecker *checker);

#endif
