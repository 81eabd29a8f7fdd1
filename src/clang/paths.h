/* One name for each file, however a command or an #include reached it. */
#ifndef INLAY_CLANG_PATHS_H
#define INLAY_CLANG_PATHS_H

#include "base/map.h"

typedef struct Paths {
    Arena *arena;
    const char *home; /* inlay's working directory */
    Map given;        /* the user's spellings, by real path */
} Paths;

Paths paths_start(Arena *arena);

/* Notes how the user spelled a file, to be used if there is no shorter way. */
void paths_prefer(Paths *paths, const char *spelling);

/* The name to show for an absolute path. It is valid in inlay's working directory. */
const char *paths_name(const Paths *paths, const char *path);

/* `path` as seen from `directory`. */
const char *path_join(Arena *arena, const char *directory, const char *path);

/* Without links or detours, if the file exists; otherwise as it is. */
const char *path_resolve(Arena *arena, const char *path);

/* The same for the folder that a file is, or would be, in. */
const char *path_resolve_folder(Arena *arena, const char *file);

const char *path_last_part(const char *path);

/* What comes before the last part, with its slash; empty if nothing does. */
Text path_directory(const char *path);

#endif
