#include "base/c_string.h"

#include "base/utf8.h"

#include <ctype.h>

static uint32_t take_digits(const char **at, unsigned base, size_t limit)
{
    uint32_t value = 0;
    for (; limit && isxdigit((unsigned char)**at); limit--, ++*at) {
        char c = lower_case(**at);
        unsigned digit = (unsigned)(c <= '9' ? c - '0' : c - 'a' + 10);
        if (digit >= base)
            break;
        value = value * base + digit;
    }
    return value;
}

CCharacter c_escape_at(const char *at)
{
    static const char letters[] = "abeEfnrtv";
    static const char values[] = "\a\b\033\033\f\n\r\t\v";
    char c = at[1];
    const char *end = at + 2;
    const char *letter = c ? strchr(letters, c) : NULL;
    CCharacter character = {.bytes = {(char)(letter ? values[letter - letters] : c)}, .count = 1};
    if (c == 'u' || c == 'U') {
        character.count = utf8_encode(take_digits(&end, 16, c == 'u' ? 4 : 8), character.bytes);
    } else if (c == 'x') {
        character.bytes[0] = (char)take_digits(&end, 16, SIZE_MAX);
    } else if (c >= '0' && c <= '7') {
        end--;
        character.bytes[0] = (char)take_digits(&end, 8, 3);
    }
    character.spelled_length = (size_t)(end - at);
    return character;
}

/* How many bytes from `at` on stand for themselves in any literal. */
static size_t plain_length(Text value, size_t at)
{
    size_t end = at;
    for (char c; end < value.length; end++)
        if ((c = value.start[end]) < ' ' || c > '~' || c == '"' || c == '\\' || c == '?')
            break;
    return end - at;
}

/* Adds those bytes, and returns whether more follow. */
static bool add_plain(Buffer *buffer, Text value, size_t *at)
{
    Text plain = {value.start + *at, plain_length(value, *at)};
    buffer_add(buffer, plain);
    *at += plain.length;
    return *at < value.length;
}

void buffer_add_c_string(Buffer *buffer, Text value)
{
    buffer_add_char(buffer, '"');
    for (size_t i = 0; value.length && add_plain(buffer, value, &i); i++) {
        char c = value.start[i];
        bool may_start_trigraph = i && value.start[i - 1] == '?';
        if (c == '"' || c == '\\')
            buffer_add(buffer, text_of(c == '"' ? "\\\"" : "\\\\"));
        else if (c == '\n' || c == '\t')
            buffer_add(buffer, text_of(c == '\n' ? "\\n" : "\\t"));
        else if (c == '?' && !may_start_trigraph)
            buffer_add_char(buffer, c);
        else
            buffer_format(buffer, "\\%03o", (unsigned char)c);
    }
    buffer_add_char(buffer, '"');
}

const char *c_string_literal(Arena *arena, Text value)
{
    Buffer literal = {.arena = arena};
    buffer_add_c_string(&literal, value);
    return buffer_text(&literal).start;
}

const char *c_message_literal(Arena *arena, Text message)
{
    Buffer literal = {.arena = arena};
    buffer_add_char(&literal, '"');
    for (size_t at = 0; message.length && add_plain(&literal, message, &at);) {
        uint32_t code;
        size_t length = utf8_decode(text_after(message, at), &code);
        if (!length || utf8_is_control(code)) {
            buffer_format(&literal, "<%02X>", (unsigned char)message.start[at++]);
            continue;
        }
        if (code == '"' || code == '\\' || (code == '?' && at && message.start[at - 1] == '?'))
            buffer_add_char(&literal, '\\');
        buffer_add(&literal, (Text){message.start + at, length});
        at += length;
    }
    buffer_add_char(&literal, '"');
    return buffer_text(&literal).start;
}
