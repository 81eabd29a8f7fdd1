/* Runs numbered jobs in worker processes, one for each core, so that a crash costs one job. */
#ifndef INLAY_CLANG_WORKERS_H
#define INLAY_CLANG_WORKERS_H

#include "base/text.h"

/* A worker's line to the process that started it. */
typedef struct Caller Caller;

typedef struct Work {
    void *context;
    size_t job_count;
    /* In a worker, which takes its jobs in rising order. The result lasts until the next call. */
    Text (*run)(void *context, size_t job, Caller *caller);
    /* In the caller, for each job that asks a question, in order. */
    Text (*answer)(void *context, size_t job, Text question, Arena *scratch);
    /* In the caller, one of the two for each job, in order. */
    void (*finish)(void *context, size_t job, Text result);
    void (*fail)(void *context, size_t job, const char *reason);
} Work;

void workers_run(Arena *arena, const Work *work);

/* A job may ask one question. The answer comes once every earlier job has asked or ended, so a long
 * job that has none should say so early; to say it after asking does nothing. */
Text workers_ask(Caller *caller, Arena *arena, Text question);
void workers_ask_nothing(Caller *caller);

/* Asks a question for the caller's sake alone, and waits for no answer. */
void workers_remark(Caller *caller, Text question);

#endif
