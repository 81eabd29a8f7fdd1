/* The linker sends every stat and file_read through here, so that an #include finds only what the
 * input holds, and the input alone decides a run. */
#include "fuzz.h"

#include <sys/stat.h>

/* NOLINTBEGIN(misc-use-internal-linkage) */
int wrapped_stat(const char *path, struct stat *status) __asm__("__wrap_stat");
const char *wrapped_read(Arena *arena, const char *path, size_t limit,
                         Text *text) __asm__("__wrap_file_read");
/* NOLINTEND(misc-use-internal-linkage) */
int real_stat(const char *path, struct stat *status) __asm__("__real_stat");
const char *real_read(Arena *arena, const char *path, size_t limit,
                      Text *text) __asm__("__real_file_read");

static const PretendFiles *pretended;

void pretend_files(const PretendFiles *files)
{
    pretended = files;
}

static const PretendFile *find(const char *path)
{
    EACH (const PretendFile, file, *pretended)
        if (strcmp(file->path, path) == 0)
            return file;
    return NULL;
}

int wrapped_stat(const char *path, struct stat *status)
{
    if (!pretended)
        return real_stat(path, status);
    const PretendFile *file = find(path);
    if (!file)
        return -1;
    *status = (struct stat){.st_ino = (ino_t)(file - pretended->items) + 1,
                            .st_mode = file->text.start ? S_IFREG : S_IFDIR};
    return 0;
}

const char *wrapped_read(Arena *arena, const char *path, size_t limit, Text *text)
{
    if (!pretended)
        return real_read(arena, path, limit, text);
    const PretendFile *file = find(path);
    if (!file)
        return "there is no such file";
    Buffer copy = {.arena = arena};
    buffer_add(&copy, file->text);
    *text = buffer_text(&copy);
    return NULL;
}
