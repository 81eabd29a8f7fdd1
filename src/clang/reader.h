/* What a worker process does with each file. */
#ifndef INLAY_CLANG_READER_H
#define INLAY_CLANG_READER_H

#include "clang/job.h"

/* Changes the process's state, as does the next: both are for worker processes only. */
Worker *worker_start(const Paths *paths, const Project *project);

/* The file's statements and failures, for wire_deliver. They last until the next call. */
Text worker_read(Worker *worker, const Job *job);

#endif
