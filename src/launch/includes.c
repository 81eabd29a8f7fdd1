/* Each `#` is found with memchr, and only what follows it is read. */
#include "launch/includes.h"

#include "base/words.h"
#include "c/lexemes.h"

#include <ctype.h>

/* These keep the time linear where each of many `#` opens a comment or a name. */
enum {
    LONGEST_COMMENT = 1024,
    LONGEST_NAME = 4096,
};

/* After a block comment, if a short one is at `at`. */
static const char *skip_comment(const char *at)
{
    if (at[0] == '/' && at[1] == '*')
        for (const char *end = at + 2; *end && end < at + LONGEST_COMMENT; end++)
            if (end[0] == '*' && end[1] == '/')
                return end + 2;
    return at;
}

static const char *skip_gap(const char *at)
{
    for (const char *before = NULL; at != before;) {
        before = at;
        while (*at == ' ' || *at == '\t' || *at == '\f' || *at == '\v')
            at++;
        at = skip_comment(after_splices(at));
    }
    return at;
}

static HeaderName header_name_at(const char *at)
{
    if (*at == '"' || *at == '<') {
        char closer = *at == '"' ? '"' : '>';
        const char *end = at + 1;
        while (*end && *end != closer && *end != '\n' && end < at + LONGEST_NAME)
            end++;
        if (*end == closer)
            return (HeaderName){*at == '"' ? HEADER_QUOTED : HEADER_ANGLED,
                                text_between(at + 1, end)};
    }
    return (HeaderName){HEADER_COMPUTED, {at, 0}};
}

bool include_at(const char *at, HeaderName *header)
{
    const char *start = skip_gap(at + 1);
    if (*start != 'i')
        return false;
    for (at = start; isalnum((unsigned char)*at) || *at == '_';)
        at++;
    if (!word_matches(text_between(start, at), "include include_next import"))
        return false;
    *header = header_name_at(skip_gap(at));
    return true;
}

Includes includes_find(Arena *arena, Text text)
{
    Includes found = {0};
    const char *end = text.start + text.length;
    HeaderName header;
    for (const char *at = text.start; (at = memchr(at, '#', (size_t)(end - at))); at++)
        if (include_at(at, &header))
            PUSH(arena, &found, (Include){at, header});
    return found;
}

const char *directive_end(const char *at)
{
    for (at = skip_gap(at); *at && *at != '\n'; at = skip_gap(at + 1))
        if (at[0] == '/' && at[1] == '/')
            return at + strcspn(at, "\n");
    return at;
}

static void add_candidates(Arena *arena, const Words *directories, const char *name, Words *paths)
{
    EACH (const char *, directory, *directories)
        PUSH(arena, paths, format_text(arena, "%s/%s", *directory, name));
}

Words header_candidates(Arena *arena, const CompilerFacts *facts, Text beside, HeaderName header)
{
    Words paths = {0};
    const char *name = text_copy(arena, header.name);
    if (*name == '/') {
        PUSH(arena, &paths, name);
        return paths;
    }
    if (header.kind == HEADER_QUOTED) {
        PUSH(arena, &paths, format_text(arena, "%.*s%s", TEXT_ARGUMENTS(beside), name));
        add_candidates(arena, &facts->quoted, name, &paths);
    }
    add_candidates(arena, &facts->angled, name, &paths);
    return paths;
}
