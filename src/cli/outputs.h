/* The files that a command writes. The path "-" is standard output. */
#ifndef INLAY_CLI_OUTPUTS_H
#define INLAY_CLI_OUTPUTS_H

#include "base/text.h"

typedef struct Output {
    const char *path; /* NULL if it is not wanted */
    Text text;
} Output;

static inline bool is_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

/* Whether no two of a command's input and outputs are one file. Reports a usage error. A path may
 * be NULL. */
bool outputs_spare(Arena *arena, const char *command, const char *input, const char *first,
                   const char *second);

/* Writes them in order. If one fails, it is reported and the earlier ones are put back. */
bool outputs_write(Arena *arena, const Output *outputs, size_t count);

#endif
