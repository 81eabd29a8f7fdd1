/* The source lines that a report points at. Each file is read once, when it is first needed. */
#ifndef INLAY_WRITE_REPORT_LINES_H
#define INLAY_WRITE_REPORT_LINES_H

#include "base/map.h"
#include "base/source.h"

/* Start one as `Lines lines = {.sources = {.arena = arena}}`. */
typedef struct Lines {
    Sources sources;
    Map by_file;
} Lines;

/* Empty if the file cannot be read, as may happen after `#line`. */
Text line_at(Lines *lines, FilePlace place);

/* The place of a byte, or of the end of the file. It has no line if the file cannot be read. */
FilePlace place_at_offset(Lines *lines, const char *file, size_t offset);

#endif
