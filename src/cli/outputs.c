#include "cli/outputs.h"

#include "base/file.h"
#include "cli/cli.h"
#include "clang/paths.h"

#include <stdio.h>
#include <sys/stat.h>

static const char *resolved_folder(Arena *arena, const char *path)
{
    return path_resolve(arena, format_text(arena, "%.*s.", TEXT_ARGUMENTS(path_directory(path))));
}

/* A device may take several outputs, and a file that does not exist yet has only its name. */
static bool is_same_file(Arena *arena, const char *a, const char *b)
{
    struct stat left;
    struct stat right;
    if (!a || !b)
        return false;
    if (stat(a, &left) == 0 && stat(b, &right) == 0)
        return S_ISREG(left.st_mode) && left.st_dev == right.st_dev && left.st_ino == right.st_ino;
    return strcmp(path_last_part(a), path_last_part(b)) == 0 &&
           strcmp(resolved_folder(arena, a), resolved_folder(arena, b)) == 0;
}

bool outputs_spare(Arena *arena, const char *command, const char *input, const char *first,
                   const char *second)
{
    if (is_same_file(arena, input, first) || is_same_file(arena, input, second))
        cli_usage_error(command, "the output would replace the input '%s'", input);
    else if (is_same_file(arena, first, second))
        cli_usage_error(command, "two outputs name the same file, '%s'", first);
    else
        return true;
    return false;
}

/* What it takes to undo the writing of a file. */
typedef struct Backup {
    bool was_absent;
    Text text; /* no text for what is not a regular file */
} Backup;

static Backup back_up(Arena *arena, const char *path)
{
    struct stat status;
    Backup backup = {.was_absent = stat(path, &status) != 0};
    if (!backup.was_absent && S_ISREG(status.st_mode) &&
        file_read(arena, path, SOURCES_SIZE_LIMIT, &backup.text))
        backup.text = (Text){0};
    return backup;
}

static void restore(Arena *arena, const char *path, Backup backup)
{
    if (backup.was_absent ? remove(path) != 0
                          : backup.text.start && file_write(arena, path, backup.text))
        cli_failure("'%s' has been written, and cannot be put back", path);
}

bool outputs_write(Arena *arena, const Output *outputs, size_t count)
{
    Backup *backups = NEW_ARRAY(arena, Backup, count);
    for (size_t i = 0; i < count; i++) {
        const Output *output = &outputs[i];
        if (output->path && is_stream(output->path) && output->text.length)
            fwrite(output->text.start, 1, output->text.length, stdout);
        if (!output->path || is_stream(output->path))
            continue;
        if (i + 1 < count)
            backups[i] = back_up(arena, output->path);
        const char *reason = file_write(arena, output->path, output->text);
        if (!reason)
            continue;
        cli_failure("cannot write '%s': %s", output->path, reason);
        for (size_t done = 0; done < i; done++)
            restore(arena, outputs[done].path, backups[done]);
        return false;
    }
    return true;
}
