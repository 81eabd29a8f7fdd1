#include "write/report/identity.h"

#include "write/report/json_values.h"
#include "clang/paths.h"

#include <ctype.h>

const char *identity_file(Arena *arena, const char *folder, const char *file)
{
    file = file ? path_resolve(arena, file) : "";
    if (*file != '/')
        return file;
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == file[i]; i++)
        if (folder[i] == '/')
            shared = i + 1;
    Buffer path = {.arena = arena};
    for (const char *c = folder + shared; *c; c++)
        if (*c == '/')
            buffer_add(&path, text_of("../"));
    buffer_add(&path, text_of(file + shared));
    return buffer_text(&path).start;
}

const char *identity_folder(Arena *arena, const char *path)
{
    const char *folder =
        path_resolve(arena, format_text(arena, "%.*s.", TEXT_ARGUMENTS(path_directory(path))));
    return strcmp(folder, "/") == 0 ? folder : format_text(arena, "%s/", folder);
}

/* The words of a line with one blank between them, less a macro's closing backslash. */
static const char *plain_line(Arena *arena, Text line)
{
    line = text_after_byte_order_mark(line);
    while (line.length && strchr(" \t\r\\", line.start[line.length - 1]))
        line.length--;
    Buffer plain = {.arena = arena};
    for (size_t i = 0; i < line.length; i++) {
        if (isspace((unsigned char)line.start[i]))
            continue;
        if (plain.bytes.count && isspace((unsigned char)line.start[i - 1]))
            buffer_add_char(&plain, ' ');
        buffer_add_char(&plain, line.start[i]);
    }
    return buffer_text(&plain).start;
}

const char *identity_of(Arena *arena, const char *file, const char *rule, const char *subject,
                        const char *text)
{
    json_t *object = json_pack("{s:o, s:o, s:o, s:o}", "file", string_of(arena, file), "rule",
                               string_of(arena, rule), "subject", string_of(arena, subject), "text",
                               string_of(arena, text));
    size_t length = json_dumpb(object, NULL, 0, JSON_EMBED);
    if (!length)
        longjmp(*arena->out_of_memory, 1);
    char *identity = NEW_ARRAY(arena, char, length + 1);
    json_dumpb(object, identity, length, JSON_EMBED);
    json_decref(object);
    return identity;
}

const char *identify(Lines *lines, const char *folder, const PlacedFinding *placed)
{
    Arena *arena = lines->sources.arena;
    const Finding *finding = &placed->finding;
    return identity_of(arena, identity_file(arena, folder, placed->place.file),
                       rule_name(finding->rule), finding->subject ? finding->subject : "",
                       plain_line(arena, line_at(lines, placed->place)));
}
