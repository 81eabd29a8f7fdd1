#include "base/text.h"

#include "base/bits.h"

#include <stdio.h>

bool text_equal_any_case(Text text, Text lower)
{
    for (size_t i = 0; text.length == lower.length && i < text.length; i++)
        if (lower_case(text.start[i]) != lower.start[i])
            return false;
    return text.length == lower.length;
}

bool text_strip_prefix(Text *text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (length > text->length || !text_is((Text){text->start, length}, prefix))
        return false;
    *text = text_after(*text, length);
    return true;
}

Text text_split(Text *rest, char separator)
{
    const char *found = rest->length ? memchr(rest->start, separator, rest->length) : NULL;
    Text head = found ? text_between(rest->start, found) : *rest;
    if (rest->length)
        *rest = text_after(*rest, head.length + (found != NULL));
    return head;
}

bool text_is_among(Text word, const char *words)
{
    for (const char *at = words; word.length && *word.start && (at = strchr(at, *word.start)); at++)
        if ((at == words || at[-1] == ' ') && strcspn(at, " ") == word.length &&
            memcmp(at, word.start, word.length) == 0)
            return true;
    return false;
}

bool starts_with_any(const char *string, const char *prefixes)
{
    for (const char *at = prefixes; *string && (at = strchr(at, *string)); at++)
        if ((at == prefixes || at[-1] == ' ') && strncmp(string, at, strcspn(at, " ")) == 0)
            return true;
    return false;
}

size_t text_count(Text text, char c)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.start[i] == c;
    return count;
}

bool text_is_plain(Text text, const char *punctuation)
{
    for (size_t i = 0; i < text.length; i++) {
        char c = lower_case(text.start[i]);
        if (!(c >= 'a' && c <= 'z') && !(c >= '0' && c <= '9') && !(c && strchr(punctuation, c)))
            return false;
    }
    return true;
}

const char *text_encoding_problem(Text text)
{
    const char *at = text.start;
    bool has_mark = text_strip_prefix(&text, "\xff\xfe") || text_strip_prefix(&text, "\xfe\xff");
    bool has_gaps = text.length >= 4 && !at[0] == !at[2] && !at[1] == !at[3] && !at[0] != !at[1];
    return has_mark || has_gaps ? "this text is in UTF-16 or UTF-32; save it as UTF-8" : NULL;
}

const char *text_line_end_problem(Text text)
{
    bool has_only_returns = text.length > 1 && !memchr(text.start, '\n', text.length) &&
                            memchr(text.start, '\r', text.length - 1);
    return has_only_returns ? "lines end in a carriage return alone; save them with LF or CRLF"
                            : NULL;
}

uint64_t text_hash(Text text)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t hash = text.length;
    size_t i = 0;
    for (uint64_t word; i + sizeof word <= text.length; i += sizeof word) {
        memcpy(&word, text.start + i, sizeof word);
        hash = (hash ^ word) * golden_ratio;
        hash ^= hash >> 32;
    }
    uint64_t tail = 0;
    if (i && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) {
        memcpy(&tail, text.start + text.length - sizeof tail, sizeof tail);
        tail = __builtin_bswap64(tail) & low_bits(8 * (unsigned)(text.length - i));
    } else {
        for (; i < text.length; i++)
            tail = tail << 8 | (unsigned char)text.start[i];
    }
    hash = (hash ^ tail) * golden_ratio;
    hash = (hash ^ hash >> 32) * golden_ratio;
    return hash ^ hash >> 32;
}

char *text_copy(Arena *arena, Text text)
{
    char *copy = NEW_ARRAY(arena, char, text.length + 1);
    return text.length ? memcpy(copy, text.start, text.length) : copy;
}

__attribute__((format(printf, 2, 0))) static void
buffer_format_list(Buffer *buffer, const char *format, va_list arguments)
{
    enum {
        USUAL_LENGTH = 1024
    };
    char usual[USUAL_LENGTH];
    va_list attempt;
    va_copy(attempt, arguments);
    int printed = vsnprintf(usual, sizeof usual, format, attempt);
    va_end(attempt);
    size_t length = printed < 0 ? 0 : (size_t)printed;
    RESERVE(buffer->arena, &buffer->bytes, length + 1);
    char *end = buffer->bytes.items + buffer->bytes.count;
    if (length < sizeof usual)
        memcpy(end, usual, length);
    else
        vsnprintf(end, length + 1, format, arguments);
    end[length] = 0;
    buffer->bytes.count += length;
}

char *text_copy_lower(Arena *arena, Text text)
{
    char *copy = text_copy(arena, text);
    for (size_t i = 0; i < text.length; i++)
        copy[i] = lower_case(copy[i]);
    return copy;
}

char *format_text_list(Arena *arena, const char *format, va_list arguments)
{
    Buffer buffer = {.arena = arena};
    buffer_format_list(&buffer, format, arguments);
    return buffer.bytes.items;
}

char *format_text(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

void buffer_add(Buffer *buffer, Text text)
{
    if (!text.length)
        return;
    RESERVE(buffer->arena, &buffer->bytes, text.length);
    memcpy(buffer->bytes.items + buffer->bytes.count, text.start, text.length);
    buffer->bytes.count += text.length;
}

void buffer_add_char(Buffer *buffer, char c)
{
    PUSH(buffer->arena, &buffer->bytes, c);
}

void buffer_add_number(Buffer *buffer, uint64_t number)
{
    if (number >= 10)
        buffer_add_number(buffer, number / 10);
    buffer_add_char(buffer, (char)('0' + number % 10));
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

Text buffer_text(Buffer *buffer)
{
    RESERVE(buffer->arena, &buffer->bytes, TEXT_PADDING);
    memset(buffer->bytes.items + buffer->bytes.count, 0, TEXT_PADDING);
    return (Text){buffer->bytes.items, buffer->bytes.count};
}

void buffer_add_doubling(Buffer *buffer, const char *text, const char *escaped)
{
    for (; *text; text++) {
        if (strchr(escaped, *text))
            buffer_add_char(buffer, *text);
        buffer_add_char(buffer, *text);
    }
}

Text text_copy_padded(Arena *arena, Text text)
{
    Buffer padded = {.arena = arena};
    RESERVE(arena, &padded.bytes, text.length + TEXT_PADDING);
    buffer_add(&padded, text);
    return buffer_text(&padded);
}
