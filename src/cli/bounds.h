/* Where --fix may write. A database can name any file and any folder of headers, and a project can
 * hold a link to anywhere, so only what the user has pointed at counts as part of the project. */
#ifndef INLAY_CLI_BOUNDS_H
#define INLAY_CLI_BOUNDS_H

#include "clang/project.h"

/* Whether the file, with its links followed, is beneath the working directory, the folder of a
 * database or that of a named file, or in the same checkout. Without a database any file is. */
bool is_within_bounds(Arena *arena, const Project *project, const char *file);

#endif
