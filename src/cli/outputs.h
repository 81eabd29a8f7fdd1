/* The files that a command writes. The path "-" is standard output. */
#ifndef INLAY_CLI_OUTPUTS_H
#define INLAY_CLI_OUTPUTS_H

#include "base/file.h"

static inline bool is_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

/* Whether no two of a command's input and outputs are one file. Reports a usage error. A path may
 * be NULL. */
bool outputs_spare(Arena *arena, const char *command, const char *input, const char *first,
                   const char *second);

/* Whether all that was printed has reached standard output. Reports a failure. */
bool outputs_flush(void);

/* Writes those that have a path. If one fails, it is reported and no file is replaced. */
bool outputs_write(Arena *arena, const Output *outputs, size_t count);

#endif
