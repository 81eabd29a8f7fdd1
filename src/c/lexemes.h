/* The one place that knows how C and C++ are cut up: blanks, comments, line splices, words and
 * literals. Any text can be read, and nothing is allocated. A lexeme is as small as a line of
 * assembly needs it, so `0xe+1` and `v0.4s` are three each; tokens.h joins them as C does.
 *
 * No lexeme goes beyond `end`. A zero byte must stand there, or somewhere after it. */
#ifndef INLAY_C_LEXEMES_H
#define INLAY_C_LEXEMES_H

#include "base/text.h"

typedef enum LexemeKind {
    LEXEME_END,
    LEXEME_NEWLINE,
    LEXEME_WORD,
    LEXEME_NUMBER,
    LEXEME_STRING, /* with no prefix */
    LEXEME_RAW_STRING,
    LEXEME_CHARACTER,
    LEXEME_UNCLOSED,    /* from a quote to the end of its line, as under `#if 0` */
    LEXEME_PUNCTUATION, /* `->`, `::` or one character */
} LexemeKind;

typedef struct Lexeme {
    LexemeKind kind;
    Text text; /* with any line splices within it */
} Lexeme;

static inline const char *lexeme_end(Lexeme lexeme)
{
    return lexeme.text.start + lexeme.text.length;
}

static inline bool is_c_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_word_character(char c)
{
    char letter = lower_case(c);
    return (letter >= 'a' && letter <= 'z') || is_c_digit(c) || c == '_' || c == '$' || (c & 0x80);
}

/* How many bytes of a line splice stand at `at`. */
size_t splice_length(const char *at);

static inline const char *after_splices(const char *at)
{
    for (size_t length; *at == '\\' && (length = splice_length(at));)
        at += length;
    return at;
}

/* Passes over blanks, comments and splices, but over no newline outside them. */
const char *after_blanks(const char *at, const char *end);

/* The lexeme that starts at `at`, where there is nothing for after_blanks to pass over. */
Lexeme lexeme_at(const char *at, const char *end);

#endif
