#include "clang/words.h"

#include <ctype.h>

void words_add(Arena *arena, Words *words, const Words *more)
{
    for (size_t i = 0; i < more->count; i++)
        PUSH(arena, words, more->items[i]);
}

static bool take_word(Text *line, Buffer *word)
{
    char quote = 0;
    size_t i = 0;
    for (; i < line->length && (quote || !isspace((unsigned char)line->start[i])); i++) {
        char c = line->start[i];
        bool escapes = c == '\\' && quote != '\'' && i + 1 < line->length &&
                       (!quote || strchr("\"\\$`", line->start[i + 1]));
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

bool words_split(Arena *arena, Text line, Words *words)
{
    Buffer word = {.arena = arena};
    while (line.length) {
        if (isspace((unsigned char)*line.start)) {
            line = text_after(line, 1);
            continue;
        }
        word.bytes.count = 0;
        if (!take_word(&line, &word))
            return false;
        PUSH(arena, words, text_copy(arena, buffer_text(&word)));
    }
    return true;
}

bool word_matches(Text word, const char *patterns)
{
    for (Text rest = text_of(patterns); rest.length;) {
        Text pattern = text_split(&rest, ' ');
        Text tail = pattern;
        Text head = text_split(&tail, '*');
        bool is_wild = head.length < pattern.length;
        size_t fixed = head.length + tail.length;
        if ((is_wild ? word.length >= fixed : word.length == fixed) &&
            text_equal(head, (Text){word.start, head.length}) &&
            text_equal(tail, text_after(word, word.length - tail.length)))
            return true;
    }
    return false;
}

bool set_add(Arena *arena, Map *set, Text key)
{
    if (map_find(set, key))
        return false;
    char *copy = text_copy(arena, key);
    *map_slot(arena, set, (Text){copy, key.length}) = copy;
    return true;
}
