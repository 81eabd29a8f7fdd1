/* Runs numbered jobs in worker processes, one for each core, so that a crash costs one job. */
#ifndef INLAY_CLANG_WORKERS_H
#define INLAY_CLANG_WORKERS_H

#include "base/text.h"

typedef struct Work {
    void *context;
    size_t job_count;
    /* In a worker, which takes its jobs in rising order. The result lasts until the next call. */
    Text (*run)(void *context, size_t job);
    /* In the caller, one of the two for each job, in order. */
    void (*finish)(void *context, size_t job, Text result);
    void (*fail)(void *context, size_t job, const char *reason);
} Work;

void workers_run(Arena *arena, const Work *work);

#endif
