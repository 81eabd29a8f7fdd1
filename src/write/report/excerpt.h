/* Prints a message about a place in a file, as a compiler does:
 *
 *     clock.h:12:23: error: the message
 *        12 |     __asm__ volatile("rdtscp" : "=a"(lo), "=d"(hi));
 *           |                       ^~~~~~
 *           = a remark
 *
 * Control characters and bytes that are not UTF-8 are shown as <1B>, never sent as they are.
 * A terminal gets colour, unless NO_COLOR is set. */
#ifndef INLAY_WRITE_REPORT_EXCERPT_H
#define INLAY_WRITE_REPORT_EXCERPT_H

#include "base/source.h"

#include <stdio.h>

/* Whether it is a terminal that understands escape sequences. */
bool takes_escapes(FILE *out);

/* The heading, the line and the caret. Parts of the place that are NULL or zero are left out, and
 * so is an empty line. Of a very long line, only the part around the place is shown. */
void excerpt_print(FILE *out, FilePlace place, Text line, const char *severity,
                   const char *message);

/* A "= remark" line, to follow the excerpt of `place`. */
void excerpt_print_remark(FILE *out, FilePlace place, const char *remark);

/* Any text that came from the input, with tabs kept. */
void excerpt_print_text(FILE *out, Text text);

#endif
