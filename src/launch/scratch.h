/* A private directory that lasts for one run of the compiler, however that run or inlay ends. */
#ifndef INLAY_LAUNCH_SCRATCH_H
#define INLAY_LAUNCH_SCRATCH_H

#include "launch/process.h"

#include <sys/types.h>

typedef struct Scratch {
    Arena *arena;
    const char *path;    /* absolute, of characters that no flag or depfile would have to escape */
    const char *problem; /* the first thing that went wrong */
    /* If set, it runs just before the directory is removed, even if inlay has been killed. */
    void (*before_removal)(struct Scratch *scratch, const void *context);
    const void *context;

    pid_t janitor;
    int lifeline;
    sigset_t released;
} Scratch;

/* The same `key` gives the same path unless that is taken, so a compiler cache sees the same
 * command again. Signals that would end inlay are held until scratch_close. False on a problem. */
bool scratch_open(Scratch *scratch, uint64_t key);
void scratch_close(Scratch *scratch);

/* Notes the problem, if it is the first. */
void scratch_fail(Scratch *scratch, const char *action, const char *path, const char *reason);

/* Writes a new file. It gets the times of `original`, if that is not NULL. */
void scratch_write(Scratch *scratch, const char *path, Text text, const char *original);

/* As process_run, but it does nothing if there has been a problem. */
Outcome scratch_run(Scratch *scratch, const Words *command, Capture capture);

#endif
