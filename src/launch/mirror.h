/* A likeness of the whole file system inside a scratch directory. Only the directories that it is
 * asked to reach are made. They hold the files that are put there, and a link to the real thing for
 * every other entry, so that `..`, symbolic links and __has_include all behave as they do outside.
 */
#ifndef INLAY_LAUNCH_MIRROR_H
#define INLAY_LAUNCH_MIRROR_H

#include "base/map.h"
#include "launch/scratch.h"

/* Start one as `Mirror mirror = {.scratch = scratch}`, once the scratch is open. */
typedef struct Mirror {
    Scratch *scratch;
    Map reached; /* real paths, by the paths that led to them */
    Map made;
    ARRAY(struct MirroredDirectory *) directories;
    Map files;
} Mirror;

/* The user's path as it is spelled in the mirror. It need not exist, nor be whole. */
const char *mirror_name(const Scratch *scratch, const char *path);

/* Turns each such spelling in `text` back. False if there is none. */
bool mirror_restore_names(const Scratch *scratch, Text *text);

/* Makes mirror_name of `path` lead where `path` leads. False if that is nowhere. */
bool mirror_reach(Mirror *mirror, const char *path);

/* Gives the file at `path` other contents, unless it has them by another path already. */
void mirror_put(Mirror *mirror, const char *path, Text text);

/* As a file named "-" here, standard input keeps its neighbours, and its object keeps its name. */
void mirror_put_standard_input(Mirror *mirror, Text text);

/* Makes a file that is written at mirror_name of `path` appear at `path`. */
void mirror_let_out(Mirror *mirror, const char *path);

/* Adds the links. Nothing is reached or put afterwards. */
void mirror_finish(Mirror *mirror);

#endif
