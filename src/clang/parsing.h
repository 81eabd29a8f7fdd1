/* Has libclang make a unit: gives it the flags that it accepts, and every text that is to stand in
 * for a file. */
#ifndef INLAY_CLANG_PARSING_H
#define INLAY_CLANG_PARSING_H

#include "clang/unit.h"

/* Parses the job's file, with `patched` in place of some files. NULL if libclang gives up. The
 * worker is in the job's directory. */
Unit *unit_parse(Worker *worker, const Job *job, PatchedFiles patched);

/* Parses a few lines of its own for the job's target and dialect, with only Clang's own macros. */
Unit *unit_parse_text(Worker *worker, const Job *job, const char *text);

void unit_close(Unit *unit);

#endif
