/* Slices of text, which own nothing, and a buffer to build text in. */
#ifndef INLAY_BASE_TEXT_H
#define INLAY_BASE_TEXT_H

#include "base/arena.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct Text {
    const char *start;
    size_t length;
} Text;

/* The arguments for "%.*s". */
#define TEXT_ARGUMENTS(text) (int)(text).length, (text).start

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline Text text_between(const char *start, const char *end)
{
    return (Text){start, (size_t)(end - start)};
}

static inline Text text_after(Text text, size_t skipped)
{
    return (Text){text.start + skipped, text.length - skipped};
}

static inline bool text_equal(Text a, Text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.start, b.start, a.length) == 0);
}

static inline bool text_is(Text text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline char lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

/* The second argument is in lower case. */
bool text_equal_any_case(Text text, Text lower);

static inline bool text_is_any_case(Text text, const char *string)
{
    return text.length == strlen(string) && text_equal_any_case(text, (Text){string, text.length});
}

/* Takes `prefix` off the front if it is there. */
bool text_strip_prefix(Text *text, const char *prefix);

static inline Text text_after_byte_order_mark(Text text)
{
    text_strip_prefix(&text, "\xef\xbb\xbf");
    return text;
}

/* Takes the text up to the next `separator`, and the separator, off the front. */
Text text_split(Text *rest, char separator);

/* Whether `word` is one of `words`, which have blanks between. */
bool text_is_among(Text word, const char *words);
bool starts_with_any(const char *string, const char *prefixes);

size_t text_count(Text text, char c);

/* Whether it holds only ASCII's letters and digits, and characters of `punctuation`. */
bool text_is_plain(Text text, const char *punctuation);

/* From the start of a file: NULL, or why it cannot be read a byte at a time. */
const char *text_encoding_problem(Text text);

/* The same for lines that end in a carriage return alone, where one comment would hide the rest. */
const char *text_line_end_problem(Text text);

uint64_t text_hash(Text text);
char *text_copy(Arena *arena, Text text);
char *text_copy_lower(Arena *arena, Text text);

char *format_text(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *format_text_list(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Start one as `Buffer buffer = {.arena = arena}`. */
typedef struct Buffer {
    Arena *arena;
    ARRAY(char) bytes;
} Buffer;

/* How many zero bytes follow the result of buffer_text. */
enum {
    TEXT_PADDING = 32
};

void buffer_add(Buffer *buffer, Text text);
void buffer_add_char(Buffer *buffer, char c);
void buffer_add_number(Buffer *buffer, uint64_t number);
/* Adds `text` with each of `escaped` in it twice. */
void buffer_add_doubling(Buffer *buffer, const char *text, const char *escaped);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* What the buffer holds; valid until it next grows. */
Text buffer_text(Buffer *buffer);

/* A copy that is followed by TEXT_PADDING zero bytes. */
Text text_copy_padded(Arena *arena, Text text);

#endif
