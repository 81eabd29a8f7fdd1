/* Has libclang read the rewritten text of files that are not plain C. The text is a derived
 * passage, so every place in it leads back to the user's file. */
#ifndef INLAY_CLANG_REWRITING_H
#define INLAY_CLANG_REWRITING_H

#include "clang/job.h"

/* Offers a file to the project's rewriter, unless the worker has done so. True for a header
 * whose rewritten text libclang has not been given so far. */
bool rewrite_file(Worker *worker, const char *path, bool is_header);

/* The same for a file that has been read. NULL if libclang is to read it as it is. */
const RewrittenFile *rewrite_text(Worker *worker, const char *path, Text text, bool is_header);

/* The same for every file that a unit has read. */
bool rewrite_inclusions(Worker *worker, const Job *job, CXTranslationUnit translation);

/* Whether the text at a location is the rewriter's own. */
bool is_rewritten_at(const Worker *worker, Location location);

/* Notes for the project's archive that the job depends on a file. To offer one does so too. */
void note_reading(Worker *worker, const Job *job, const char *path);

#endif
