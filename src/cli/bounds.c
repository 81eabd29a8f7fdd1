#include "cli/bounds.h"

#include "clang/paths.h"

#include <unistd.h>

static const char *const checkout_marks[] = {".git", ".hg", ".svn", ".jj"};

/* The top of the checkout that holds a folder, or else the folder. Neither ends in a slash. */
static Text checkout_of(Arena *arena, const char *folder)
{
    for (size_t length = strlen(folder); length > 1; length--) {
        if (folder[length] && folder[length] != '/')
            continue;
        for (size_t i = 0; i < COUNT_OF(checkout_marks); i++) {
            const char *mark =
                format_text(arena, "%.*s/%s", (int)length, folder, checkout_marks[i]);
            if (access(mark, F_OK) == 0)
                return (Text){folder, length};
        }
    }
    return text_of(folder);
}

/* `place` is a folder, or a file that stands for the folder in which its name lies. */
static bool is_near(Arena *arena, const char *place, const char *real_path)
{
    const char *folder = format_text(arena, "%s/.", place);
    if (access(folder, F_OK) != 0)
        folder = format_text(arena, "%.*s.", TEXT_ARGUMENTS(path_directory(place)));
    Text top = checkout_of(arena, path_resolve(arena, folder));
    return strncmp(real_path, top.start, top.length) == 0 && real_path[top.length] == '/';
}

bool is_within_bounds(Arena *arena, const Project *project, const char *file)
{
    const char *real_path = path_resolve(arena, file);
    bool is_within = !project->build_dirs.count || is_near(arena, ".", real_path);
    for (size_t i = 0; i < project->build_dirs.count && !is_within; i++)
        is_within = is_near(arena, project->build_dirs.items[i], real_path);
    for (size_t i = 0; i < project->file_count && !is_within; i++)
        is_within = is_near(arena, project->files[i], real_path);
    return is_within;
}
