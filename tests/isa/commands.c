#include "commands.h"

#include "base/file.h"

#include <cmocka.h>
#include <stdlib.h>

bool run_command(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = format_text_list(arena, format, arguments);
    va_end(arguments);
    /* NOLINTNEXTLINE(cert-env33-c, bugprone-command-processor): the tests write these commands */
    return system(command) == 0;
}

const char *make_folder(Arena *arena)
{
    const char *temporary = getenv("TMPDIR");
    char *folder = format_text(arena, "%s/inlay-test-XXXXXX", temporary ? temporary : "/tmp");
    assert_non_null(mkdtemp(folder));
    return folder;
}

void remove_folder(Arena *arena, const char *folder)
{
    assert_true(run_command(arena, "rm -r '%s'", folder));
}

Text read_whole(Arena *arena, const char *folder, const char *name)
{
    Text text = {0};
    const char *path = format_text(arena, "%s/%s", folder, name);
    const char *complaint = file_read(arena, path, INT32_MAX, &text);
    if (complaint)
        fail_msg("%s: %s", path, complaint);
    return text;
}
