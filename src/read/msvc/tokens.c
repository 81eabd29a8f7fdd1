/* The tokens of MSVC's assembler, whose numbers are those of both MASM and C. */
#include "read/msvc/reader.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum {
    LONGEST_NUMBER = 72,
    HEXADECIMAL = 16,
};

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || (unsigned char)c > '~' + 1 || (c && strchr("_$@?", c));
}

static size_t token_length(Text rest)
{
    const char *text = rest.start;
    size_t length = 1;
    if (is_name_character(*text)) {
        while (length < rest.length && is_name_character(text[length]))
            length++;
    } else if (*text == '\'') {
        while (length < rest.length && text[length] != '\n' && text[length] != '\'')
            length += text[length] == '\\' && length + 1 < rest.length ? 2 : 1;
        length += length < rest.length && text[length] == '\'';
    } else if (rest.length > 1 && (*text == '<' || *text == '>') && text[1] == *text) {
        length++;
    }
    return length;
}

MsvcTokens msvc_tokens(Arena *arena, Text text)
{
    MsvcTokens tokens = {0};
    for (bool in_comment = false; text.length;) {
        in_comment = *text.start == ';' || (in_comment && *text.start != '\n');
        Text token = {text.start, in_comment ? 1 : token_length(text)};
        if (!in_comment && (*text.start == '\n' || !isspace((unsigned char)*text.start)))
            PUSH(arena, &tokens, token);
        text = text_after(text, token.length);
    }
    PUSH(arena, &tokens, text);
    return tokens;
}

bool msvc_is_name(Text token)
{
    return token.length && is_name_character(*token.start) && !isdigit((unsigned char)*token.start);
}

bool msvc_ends_line(Text token)
{
    return !token.length || text_is_among(token, "\n __asm _asm");
}

static bool character_value(Text token, int64_t *value)
{
    static const char escapes[] = "0abtnvfr\\'\"";
    static const char meanings[] = "\0\a\b\t\n\v\f\r\\'\"";
    size_t count = 0;
    *value = 0;
    for (size_t i = 1; i + 1 < token.length; i++) {
        char c = token.start[i];
        if (c == '\\') {
            const char *escape = memchr(escapes, token.start[++i], sizeof escapes - 1);
            if (!escape || (*escape == '0' && isdigit((unsigned char)token.start[i + 1])))
                return false;
            c = meanings[escape - escapes];
        }
        if (++count > MSVC_WORD)
            return false;
        *value = *value << 8 | (unsigned char)c;
    }
    return count && token.start[token.length - 1] == '\'';
}

/* Whether the text is digits of that radix, and then only some of the letters in `suffixes`. */
static bool digits_value(const char *digits, int radix, const char *suffixes, int64_t *value)
{
    char *end;
    errno = 0;
    *value = (int64_t)strtoull(digits, &end, radix);
    return !errno && end != digits && !end[strspn(end, suffixes)];
}

bool msvc_number(Text token, int64_t *value)
{
    static const char letters[] = "hdtoqby";
    static const int radixes[] = {HEXADECIMAL, 10, 10, 8, 8, 2, 2};
    char digits[LONGEST_NUMBER + 1] = {0};
    if (*token.start == '\'')
        return character_value(token, value);
    if (token.length > LONGEST_NUMBER)
        return false;
    memcpy(digits, token.start, token.length);
    const char *letter = strchr(letters, lower_case(digits[token.length - 1]));
    if (!letter || lower_case(digits[1]) == 'x')
        return digits_value(digits, 0, "uUlL", value);
    digits[token.length - 1] = '\0';
    return digits_value(digits, radixes[letter - letters], "", value);
}

bool msvc_take(MsvcReader *reader, const char *token)
{
    bool is_next = text_is_any_case(*reader->next, token);
    reader->next += is_next;
    return is_next;
}

bool msvc_expected(MsvcReader *reader, const char *what)
{
    const Text *next = reader->next;
    if (msvc_ends_line(*next))
        return msvc_refuse(reader, next[-1], "expected %s after '%.*s'", what,
                           TEXT_ARGUMENTS(next[-1]));
    return msvc_refuse(reader, *next, "expected %s, not '%.*s'", what, TEXT_ARGUMENTS(*next));
}
