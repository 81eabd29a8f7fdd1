/* A quick reading of a unit, without libclang, that tells how much of it libclang must parse.
 *
 * The unit is preprocessed from files that were cut into tokens once. If no asm statement comes
 * out, it needs no parse. Otherwise each declaration that holds one gets a fingerprint, and the
 * caller says which of those no earlier unit had. If none is new, the unit needs no parse either;
 * if some are, libclang gets the headers with blanks in place of all that is not needed. */
#ifndef INLAY_CLANG_SKIM_H
#define INLAY_CLANG_SKIM_H

#include "clang/job.h"
#include "clang/workers.h"

/* False if the job's file need not be parsed. Otherwise this sets the job's thinning, which is
 * empty wherever the skim is unsure. The caller is asked one question: an array of uint64_t, to be
 * answered with a byte for each, which is zero if an earlier job had it. With no caller, the
 * file is always to be parsed, and only system headers are thinned. */
bool skim_job(Worker *worker, Job *job, Caller *caller);

/* False if the thinning is sure to be empty. */
bool skim_can_thin(const Job *job);

#endif
