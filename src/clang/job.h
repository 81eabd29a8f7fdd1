/* One file to parse, and what a worker keeps from one file to the next. */
#ifndef INLAY_CLANG_JOB_H
#define INLAY_CLANG_JOB_H

#include "clang/libclang.h"
#include "clang/toolchain.h"

typedef struct Job {
    const char *name; /* of the file, as it is shown */
    Entry entry;
    Command command;
    Toolchain *toolchain;
} Job;

typedef struct Worker {
    Arena arena;
    Arena job_arena;
    Arena scratch; /* for one macro expansion */
    Paths paths;
    CXIndex index;
    Sources sources; /* every file in which a place was asked for */
    Map passages;    /* of those files, by path and by name */
    Map contexts;    /* the distinct settings and preludes */
    Map seen;        /* the statements already sent */
} Worker;

#endif
