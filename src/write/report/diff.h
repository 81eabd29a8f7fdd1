/* Edits as a unified diff, which `patch -p1` and `git apply` take. */
#ifndef INLAY_WRITE_REPORT_DIFF_H
#define INLAY_WRITE_REPORT_DIFF_H

#include "base/edits.h"

#include <stdio.h>

/* `edits` are sorted, and are all of one file, which holds `text`. */
void diff_print(Arena *arena, Text text, const Edits *edits, FILE *out);

#endif
