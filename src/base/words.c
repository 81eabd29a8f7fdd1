#include "base/words.h"

void words_add(Arena *arena, Words *words, const Words *more)
{
    APPEND(arena, words, *more);
}

bool words_have(const Words *words, const char *word)
{
    EACH (const char *, each, *words)
        if (strcmp(*each, word) == 0)
            return true;
    return false;
}

void words_add_once(Arena *arena, Words *words, const char *word)
{
    if (!words_have(words, word))
        PUSH(arena, words, word);
}

char *const *words_vector(Arena *arena, const Words *words)
{
    Words vector = {0};
    words_add(arena, &vector, words);
    PUSH(arena, &vector, NULL);
    return (char *const *)vector.items;
}

/* What is left of a word after a pattern's `*`, against what is left of the pattern. */
static bool ends_as(Text word, const char *pattern)
{
    Text tail = {pattern, strcspn(pattern, " ")};
    return word.length >= tail.length &&
           text_equal(tail, text_after(word, word.length - tail.length));
}

bool word_matches(Text word, const char *patterns)
{
    for (const char *at = patterns; *at; at += *at == ' ') {
        size_t same = 0;
        for (; same < word.length && *at == word.start[same] && *at && *at != ' ' && *at != '*';
             at++)
            same++;
        if (*at == '*' ? ends_as(text_after(word, same), at + 1)
                       : same == word.length && (!*at || *at == ' '))
            return true;
        while (*at && *at != ' ')
            at++;
    }
    return false;
}

void words_format(Arena *arena, Words *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *word = format_text_list(arena, format, arguments);
    va_end(arguments);
    PUSH(arena, words, word);
}

const char *words_join(Arena *arena, const Words *words, const char *separator)
{
    Buffer text = {.arena = arena};
    EACH (const char *const, word, *words)
        buffer_format(&text, "%s%s", word == words->items ? "" : separator, *word);
    return buffer_text(&text).start;
}
