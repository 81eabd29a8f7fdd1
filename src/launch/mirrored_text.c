/* A search path cannot redirect an absolute #include, so the directive itself is rewritten. Where a
 * macro gives the path, the macro is left alone, since the program may use its value too. */
#include "launch/mirrored_text.h"

#include "base/c_string.h"
#include "launch/mirror.h"

#include <stdlib.h>

/* The number that the compiler gives the line at `at`, going on from `line` at `from`. */
static size_t line_at(const char *from, size_t line, const char *at)
{
    for (Text rest = text_between(from, at); memchr(rest.start, '\n', rest.length); line++) {
        Text text = text_split(&rest, '\n');
        if (text_strip_prefix(&text, "#line "))
            line = strtoul(text.start, NULL, 10) - 1;
    }
    return line;
}

/* The one absolute path that the directive in those lines has named, or NULL. */
static const char *path_named_in(const Input *input, size_t first, size_t last)
{
    const char *path = NULL;
    EACH (const AbsoluteInclude, include, input->absolute_includes) {
        if (include->line < first || include->line > last)
            continue;
        if (path && strcmp(path, include->path) != 0)
            return NULL;
        path = include->path;
    }
    return path;
}

static bool is_followed(const Input *input, Text name)
{
    EACH (const AbsoluteInclude, include, input->absolute_includes)
        if (text_is(name, include->path))
            return true;
    return false;
}

static void add_redirected(Buffer *buffer, const Scratch *scratch, const Input *input, Text text)
{
    const char *copied = text.start;
    const char *counted = text.start;
    size_t line = 1;
    Includes includes = includes_find(buffer->arena, text);
    EACH (const Include, include, includes) {
        if (include->start < copied)
            continue;
        line = line_at(counted, line, include->start);
        counted = include->start;
        Text whole = text_between(include->start, directive_end(include->start));
        size_t newlines = text_count(whole, '\n');
        Text name = include->header.name;
        const char *path = path_named_in(input, line, line + newlines);
        if (include->header.kind == HEADER_COMPUTED && path) {
            buffer_add(buffer, text_between(copied, name.start));
            buffer_format(buffer, "\"%s\"", mirror_name(scratch, path));
            copied = whole.start + whole.length;
            for (size_t lost = text_count(text_between(name.start, copied), '\n'); lost; lost--)
                buffer_add_char(buffer, '\n');
        } else if (is_followed(input, name)) {
            buffer_add(buffer, text_between(copied, name.start));
            buffer_add(buffer, text_of(mirror_name(scratch, "/")));
            copied = name.start + 1;
        }
    }
    buffer_add(buffer, text_between(copied, text.start + text.length));
}

Text mirrored_text(const Scratch *scratch, const Input *input)
{
    Text text = input->replacement.start ? input->replacement : input->text;
    text = text_after_byte_order_mark(text);
    Buffer buffer = {.arena = scratch->arena};
    buffer_add(&buffer, text_of("#line 1 "));
    buffer_add_c_string(&buffer, text_of(input->name));
    buffer_add_char(&buffer, '\n');
    if (input->absolute_includes.count)
        add_redirected(&buffer, scratch, input, text);
    else
        buffer_add(&buffer, text);
    return buffer_text(&buffer);
}
