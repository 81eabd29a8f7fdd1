#include "clang/paths.h"

#include <limits.h>
#include <stdlib.h>

const char *path_join(Arena *arena, const char *directory, const char *path)
{
    return *path == '/' ? path : format_text(arena, "%s/%s", directory, path);
}

const char *path_resolve(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    return text_copy(arena, text_of(realpath(path, real) ? real : path));
}

const char *path_resolve_folder(Arena *arena, const char *file)
{
    return path_resolve(arena, format_text(arena, "%.*s.", TEXT_ARGUMENTS(path_directory(file))));
}

const char *path_last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

Text path_directory(const char *path)
{
    return text_between(path, path_last_part(path));
}

Paths paths_start(Arena *arena)
{
    return (Paths){.arena = arena, .home = path_resolve(arena, ".")};
}

void paths_prefer(Paths *paths, const char *spelling)
{
    const char *real = path_resolve(paths->arena, path_join(paths->arena, paths->home, spelling));
    void **slot = map_slot(paths->arena, &paths->given, text_of(real));
    if (!*slot)
        *slot = text_copy(paths->arena, text_of(spelling));
}

const char *paths_name(const Paths *paths, const char *path)
{
    const char *real = path_resolve(paths->arena, path);
    Text rest = text_of(real);
    bool is_beneath =
        text_strip_prefix(&rest, paths->home) && text_strip_prefix(&rest, "/") && rest.length;
    const char *name = is_beneath ? rest.start : real;
    const char *given = map_find(&paths->given, text_of(real));
    return given && strlen(given) < strlen(name) ? given : name;
}
