/* The command lines of cl.exe and clang-cl. Neither program is ever run. */
#ifndef INLAY_CLANG_CL_H
#define INLAY_CLANG_CL_H

#include "base/words.h"

/* Whether the first program of a command line, or the one after a launcher, is one of the two. */
bool is_cl_line(Arena *arena, Text line);
bool is_cl_command(const Words *command);

/* Splits a command line as Windows programs do: a backslash escapes only a quote. */
void cl_split(Arena *arena, Text line, Words *words);

/* The same path with forward slashes. */
const char *cl_path(Arena *arena, const char *path);

/* Adds the flags that mean the same to Clang's own driver. Returns NULL, or what went wrong. */
const char *cl_translate(Arena *arena, const char *directory, const Words *command, Words *flags);

#endif
