#include "cli/bounds.h"

#include "clang/paths.h"

#include <unistd.h>

static const char checkout_marks[] = ".git .hg .svn .jj";
static const char build_files[] = "CMakeLists.txt Makefile configure meson.build";

static bool has_any(Arena *arena, Text folder, const char *names)
{
    for (Text rest = text_of(names); rest.length;) {
        Text name = text_split(&rest, ' ');
        if (!access(format_text(arena, "%.*s/%.*s", TEXT_ARGUMENTS(folder), TEXT_ARGUMENTS(name)),
                    F_OK))
            return true;
    }
    return false;
}

/* The top of the checkout that holds a folder. Failing that, the highest of the nearest folders
 * that have build files; or else the folder itself. None ends in a slash. */
static Text top_of(Arena *arena, const char *folder)
{
    Text built = {0};
    bool is_past_build = false;
    for (Text above = text_of(folder); above.length > 1; above.length--) {
        if (folder[above.length] && folder[above.length] != '/')
            continue;
        if (has_any(arena, above, checkout_marks))
            return above;
        if (!is_past_build && has_any(arena, above, build_files))
            built = above;
        else
            is_past_build = built.length;
    }
    return built.length ? built : text_of(folder);
}

void bounds_add(Bounds *bounds, const char *file)
{
    Arena *arena = bounds->arena;
    if (set_add(arena, &bounds->folders, path_directory(file)))
        words_add_once(arena, &bounds->tops,
                       text_copy(arena, top_of(arena, path_resolve_folder(arena, file))));
}

bool bounds_hold(const Bounds *bounds, const char *file)
{
    const char *real_path = path_resolve(bounds->arena, file);
    EACH (const char *, top, bounds->tops) {
        Text rest = text_of(real_path);
        if (text_strip_prefix(&rest, *top) && text_strip_prefix(&rest, "/"))
            return true;
    }
    return false;
}
