#include "cli/outputs.h"

#include "cli/cli.h"
#include "clang/paths.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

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
           strcmp(path_resolve_folder(arena, a), path_resolve_folder(arena, b)) == 0;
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

/* What could not be written is dropped, so a failure is reported once. */
bool outputs_flush(void)
{
    int error = fflush(stdout) == 0 ? 0 : errno;
    if (!error && !ferror(stdout))
        return true;
    clearerr(stdout);
    cli_failure("cannot write to standard output%s%s", error ? ": " : "",
                error ? strerror(error) : "");
    return false;
}

bool outputs_write(Arena *arena, const Output *outputs, size_t count)
{
    Output *files = NEW_ARRAY(arena, Output, count);
    size_t file_count = 0;
    for (const Output *output = outputs; output < outputs + count; output++) {
        if (output->path && !is_stream(output->path))
            files[file_count++] = *output;
        else if (output->path && output->text.length)
            fwrite(output->text.start, 1, output->text.length, stdout);
    }
    if (!outputs_flush())
        return false;
    size_t failed;
    const char *reason = files_write(arena, files, file_count, &failed);
    if (reason)
        cli_failure("cannot write '%s': %s", files[failed].path, reason);
    return !reason;
}
