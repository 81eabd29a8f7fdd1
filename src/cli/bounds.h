/* Where --fix may write. A project's commands reach headers that are not its own, through -I and
 * through links, and those are left alone. */
#ifndef INLAY_CLI_BOUNDS_H
#define INLAY_CLI_BOUNDS_H

#include "base/map.h"
#include "base/words.h"

/* Start one as `Bounds bounds = {.arena = arena}`. */
typedef struct Bounds {
    Arena *arena;
    Map folders; /* that have been added */
    Words tops;
} Bounds;

/* Adds a file's folder, with the rest of the project that it is in. */
void bounds_add(Bounds *bounds, const char *file);

/* Follows links. */
bool bounds_hold(const Bounds *bounds, const char *file);

#endif
