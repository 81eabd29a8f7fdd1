#include "c/lexemes.h"

enum {
    LONGEST_RAW_DELIMITER = 16
};

size_t splice_length(const char *at)
{
    if (*at != '\\')
        return 0;
    size_t length = 1 + strspn(at + 1, " \t\r");
    return at[length] == '\n' ? length + 1 : 0;
}

/* The character that follows the one at `at`. */
static const char *following(const char *at)
{
    return after_splices(at + 1);
}

static const char *after_line_comment(const char *at, const char *end)
{
    for (const char *newline; (newline = memchr(at, '\n', (size_t)(end - at))); at = newline + 1) {
        const char *last = newline;
        while (last > at && (*last == '\n' || *last == '\r' || *last == ' ' || *last == '\t'))
            last--;
        if (*last != '\\')
            return newline;
    }
    return end;
}

static const char *after_block_comment(const char *at, const char *end)
{
    while (at < end && (at = memchr(at, '*', (size_t)(end - at))))
        if (*(at = following(at)) == '/')
            return at + 1;
    return end;
}

const char *after_blanks(const char *at, const char *end)
{
    while ((at = after_splices(at)) < end) {
        if ((unsigned char)*at <= ' ' && *at != '\n')
            at++;
        else if (*at == '/' && *following(at) == '*')
            at = after_block_comment(following(at) + 1, end);
        else if (*at == '/' && *following(at) == '/')
            at = after_line_comment(at, end);
        else
            return at;
    }
    return end;
}

static Lexeme read_quoted(const char *start, const char *end)
{
    const char *at = following(start);
    for (bool is_escaped = false; at < end && *at != '\n'; at = following(at)) {
        if (*at == *start && !is_escaped)
            return (Lexeme){*at == '"' ? LEXEME_STRING : LEXEME_CHARACTER,
                            text_between(start, at + 1)};
        is_escaped = *at == '\\' && !is_escaped;
    }
    return (Lexeme){LEXEME_UNCLOSED, text_between(start, at)};
}

/* NULL unless `prefix` starts a raw string, within which a splice is no splice. */
static const char *after_raw_string(Text prefix, const char *end)
{
    const char *quote = prefix.start + prefix.length;
    if (*quote != '"' || !text_is_among(prefix, "R u8R uR UR LR"))
        return NULL;
    const char *delimiter = quote + 1;
    size_t length = strcspn(delimiter, "() \\\t\n");
    if (length > LONGEST_RAW_DELIMITER || delimiter + length >= end || delimiter[length] != '(')
        return NULL;
    for (const char *at = delimiter + length; (at = memchr(at, ')', (size_t)(end - at))); at++)
        if (strncmp(at + 1, delimiter, length) == 0 && at[length + 1] == '"')
            return at + length + 2;
    return end;
}

static Lexeme read_word(const char *start, const char *end)
{
    const char *after = start;
    for (const char *at = start; is_word_character(*at); at = following(at))
        after = at + 1;
    Text word = text_between(start, after);
    const char *raw_end = after_raw_string(word, end);
    return raw_end ? (Lexeme){LEXEME_RAW_STRING, text_between(start, raw_end)}
                   : (Lexeme){LEXEME_WORD, word};
}

static Lexeme read_number(const char *start)
{
    const char *after = start;
    for (const char *at = start;
         is_word_character(*at) || *at == '.' || (*at == '\'' && is_word_character(*following(at)));
         at = following(at))
        after = at + 1;
    return (Lexeme){LEXEME_NUMBER, text_between(start, after)};
}

static Lexeme read_lexeme(const char *at, const char *end)
{
    if (is_c_digit(*at))
        return read_number(at);
    if (is_word_character(*at))
        return read_word(at, end);
    if (*at == '"' || *at == '\'')
        return read_quoted(at, end);
    if ((*at == '-' && *following(at) == '>') || (*at == ':' && *following(at) == ':'))
        return (Lexeme){LEXEME_PUNCTUATION, text_between(at, following(at) + 1)};
    return (Lexeme){*at == '\n' ? LEXEME_NEWLINE : LEXEME_PUNCTUATION, {at, 1}};
}

Lexeme lexeme_at(const char *at, const char *end)
{
    if (at == end)
        return (Lexeme){LEXEME_END, {at, 0}};
    Lexeme lexeme = read_lexeme(at, end);
    if (lexeme_end(lexeme) > end)
        lexeme.text = text_between(at, end);
    return lexeme;
}
