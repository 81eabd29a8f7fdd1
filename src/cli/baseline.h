/* The findings that a project has accepted for now. docs/adopting.md gives the file's format. */
#ifndef INLAY_CLI_BASELINE_H
#define INLAY_CLI_BASELINE_H

#include "read/scope/preprocessor.h"
#include "write/report/report.h"

/* Start one as `Baseline baseline = {.path = path}`. */
typedef struct Baseline {
    const char *path;
    Map counts;  /* of findings, by identity */
    Map by_file; /* what was read */
} Baseline;

/* Both return NULL, or the reason for a failure. */
const char *baseline_read(Baseline *baseline, Arena *arena);
/* Replaces the file, and what was read from it, with the report's findings. */
const char *baseline_write(Baseline *baseline, const Report *report);

/* Hides the findings of a sorted report that the baseline holds, using up its counts. */
void baseline_apply(Baseline *baseline, Report *report);

/* After that, how many findings it still holds for these files. Passes over those of `idle`, a set
 * of rules that were not applied. */
size_t baseline_count_stale(Baseline *baseline, Arena *arena, const Words *files, uint64_t idle);

#endif
