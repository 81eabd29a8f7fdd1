/* Reads assembler tokens straight from the text, on demand. A token is a slice of its passage, so
 * it costs no allocation and its address gives its location. Every function that takes a token
 * also skips the blanks after it: the scanner always rests on a token or on a statement's end. */
#ifndef INLAY_SYNTAX_SCANNER_H
#define INLAY_SYNTAX_SCANNER_H

#include "base/diagnostics.h"
#include "syntax/symbols.h"

typedef struct Scanner {
    const char *at;
    const char *token_end; /* of the last token taken */
    const Passage *passage;
    const char *comment; /* the one or two characters that start a comment to the end of the line */
    bool has_slash_comments; /* `//` starts one too */
    Symbols *symbols;
    Diagnostics *diagnostics;
    bool has_holes; /* of a template: where a number must be known, a name may stand for one */
} Scanner;

enum {
    CHARACTER_BLANK = 1,
    CHARACTER_DIGIT = 2,
    CHARACTER_NAME_START = 4,
    CHARACTER_NAME = 8,
    CHARACTER_STATEMENT_END = 16,
};

extern const uint8_t character_classes[256];

static inline bool character_is(char c, unsigned classes)
{
    return character_classes[(unsigned char)c] & classes;
}

/* The first character after the C comments, and the blanks between and after them, at `at`. */
const char *skip_comments(const Scanner *scanner, const char *at);

/* Ends the current token at `end`. */
static inline void scanner_advance_to(Scanner *scanner, const char *end)
{
    scanner->token_end = end;
    while (character_is(*end, CHARACTER_BLANK))
        end++;
    scanner->at = *end == '/' ? skip_comments(scanner, end) : end;
}

static inline bool scanner_take(Scanner *scanner, char c)
{
    if (*scanner->at != c)
        return false;
    scanner_advance_to(scanner, scanner->at + 1);
    return true;
}

static inline bool scanner_at_statement_end(const Scanner *scanner)
{
    const char *at = scanner->at;
    const char *comment = scanner->comment;
    return character_is(*at, CHARACTER_STATEMENT_END) ||
           (*at == comment[0] && (!comment[1] || at[1] == comment[1]));
}

/* The name that starts at `at`; empty if none does. */
static inline Text name_at(const char *at)
{
    const char *end = at;
    if (character_is(*end, CHARACTER_NAME_START))
        while (character_is(*end, CHARACTER_NAME))
            end++;
    return text_between(at, end);
}

static inline Text scanner_take_name(Scanner *scanner)
{
    Text name = name_at(scanner->at);
    if (name.length)
        scanner_advance_to(scanner, name.start + name.length);
    return name;
}

static inline Location scanner_location(const Scanner *scanner, const char *at)
{
    return scanner->passage->start + (Location)(at - scanner->passage->text.start);
}

static inline Span scanner_span_of(const Scanner *scanner, Text token)
{
    Location begin = scanner_location(scanner, token.start);
    return (Span){begin, begin + (Location)token.length};
}

/* From `start` to the end of the last token taken. */
static inline Span scanner_span_from(const Scanner *scanner, const char *start)
{
    const char *end = scanner->token_end > start ? scanner->token_end : start;
    return scanner_span_of(scanner, text_between(start, end));
}

/* The end of the string or character constant at `at`, or else of the one character there. */
const char *skip_quoted(const char *at);

/* Takes whatever is left of the statement, or of it before a C comment that is never closed. */
void scanner_skip_statement(Scanner *scanner);

/* Reports "expected WHAT" and what stands there instead. Returns false. */
bool scanner_expected(Scanner *scanner, const char *what);
bool scanner_expect(Scanner *scanner, char c);

/* An integer in base 2, 8, 10 or 16. The scanner is at a digit. */
bool scanner_take_number(Scanner *scanner, uint64_t *value);

/* The same for an integer of `size` bytes, stored with its low byte first. */
bool scanner_take_wide_number(Scanner *scanner, uint8_t *bytes, size_t size);

/* 'c or 'c', with C's escapes. The scanner is at the quote. */
bool scanner_take_character(Scanner *scanner, uint64_t *value);

/* Adds the bytes of a quoted string, with its escapes replaced. */
bool scanner_take_string(Scanner *scanner, Buffer *bytes);

#endif
