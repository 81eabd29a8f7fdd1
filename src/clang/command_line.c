#include "clang/command_line.h"

#include "base/file.h"
#include "clang/paths.h"

#include <ctype.h>

enum {
    RESPONSE_FILE_LIMIT = 64, /* for one command, which also ends a cycle */
    RESPONSE_SIZE_LIMIT = 1 << 24,
};

typedef enum Quoting {
    QUOTING_SHELL,
    QUOTING_RESPONSE_FILE, /* a backslash escapes anything, anywhere */
} Quoting;

static bool take_word(Text *line, Quoting quoting, Buffer *word)
{
    char quote = 0;
    size_t i = 0;
    for (; i < line->length && (quote || !isspace((unsigned char)line->start[i])); i++) {
        char c = line->start[i];
        bool escapes = c == '\\' && i + 1 < line->length &&
                       (!quote || quoting == QUOTING_RESPONSE_FILE ||
                        (quote == '"' && strchr("\"\\$`", line->start[i + 1])));
        if (escapes)
            buffer_add_char(word, line->start[++i]);
        else if (quote && c == quote)
            quote = 0;
        else if (!quote && (c == '"' || c == '\''))
            quote = c;
        else
            buffer_add_char(word, c);
    }
    *line = text_after(*line, i);
    return !quote;
}

static bool split(Arena *arena, Text line, Quoting quoting, Words *words)
{
    Buffer word = {.arena = arena};
    while (line.length) {
        if (isspace((unsigned char)*line.start)) {
            line = text_after(line, 1);
            continue;
        }
        word.bytes.count = 0;
        if (!take_word(&line, quoting, &word))
            return false;
        PUSH(arena, words, text_copy(arena, buffer_text(&word)));
    }
    return true;
}

bool words_split(Arena *arena, Text line, Words *words)
{
    return split(arena, line, QUOTING_SHELL, words);
}

static const char *open_responses(Arena *arena, const char *directory, const Words *given,
                                  size_t *opened, Words *words)
{
    EACH (const char *, word, *given) {
        if (**word != '@') {
            PUSH(arena, words, *word);
            continue;
        }
        Text text;
        Words inner = {0};
        const char *name = *word + 1;
        const char *problem =
            file_read_text(arena, path_join(arena, directory, name), RESPONSE_SIZE_LIMIT, &text);
        text = text_after_byte_order_mark(text);
        if (++*opened > RESPONSE_FILE_LIMIT)
            problem = "there are too many response files";
        if (!problem && !split(arena, text, QUOTING_RESPONSE_FILE, &inner))
            problem = "a quote is not closed";
        if (problem)
            return format_text(arena, "cannot read the response file '%s': %s", name, problem);
        if ((problem = open_responses(arena, directory, &inner, opened, words)))
            return problem;
    }
    return NULL;
}

const char *words_add_opened(Arena *arena, const char *directory, Words *words, const Words *more)
{
    size_t opened = 0;
    return open_responses(arena, directory, more, &opened, words);
}
