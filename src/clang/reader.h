/* What a worker process does with each file. */
#ifndef INLAY_CLANG_READER_H
#define INLAY_CLANG_READER_H

#include "clang/job.h"
#include "clang/workers.h"

/* Changes the process's state, as does the next: both are for worker processes only. */
Worker *worker_start(const Paths *paths, const Project *project);

/* The file's statements and failures, for wire_deliver. They last until the next call. The file is
 * skimmed first if there is a caller to ask. */
Text worker_read(Worker *worker, Job job, Caller *caller);

#endif
