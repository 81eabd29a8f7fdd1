#include "clang/own_headers.h"

#include "clang/paths.h"

#include <unistd.h>

const char *own_headers_directory(Arena *arena)
{
    /* In a build tree, and in an installation. */
    static const char *const ways[] = {"include", "../include"};
    Text home = path_directory(path_resolve(arena, "/proc/self/exe"));
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const char *directory = format_text(arena, "%.*s%s", TEXT_ARGUMENTS(home), ways[i]);
        if (access(path_join(arena, directory, JIT_HEADER), R_OK) == 0)
            return path_resolve(arena, directory);
    }
    return NULL;
}
