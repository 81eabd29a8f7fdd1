/* Has workers read the jobs, and hands what they find to the visitor. */
#ifndef INLAY_CLANG_JOBS_H
#define INLAY_CLANG_JOBS_H

#include "clang/job.h"

typedef ARRAY(Job) Jobs;

/* Returns how many files were read. */
size_t jobs_run(const Paths *paths, const Project *project, Toolchains *toolchains, Jobs jobs,
                const ProjectVisitor *visitor);

#endif
