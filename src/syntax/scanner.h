/* Reads assembler tokens straight from the text, on demand. A token is a slice of its passage, so
 * it costs no allocation and its address gives its location. Every function that takes a token
 * also skips the blanks after it: the scanner always rests on a token or on a statement's end. */
#ifndef INLAY_SYNTAX_SCANNER_H
#define INLAY_SYNTAX_SCANNER_H

#include "base/diagnostics.h"
#include "syntax/characters.h"
#include "syntax/symbols.h"

typedef struct Scanner {
    const char *at;
    const Passage *passage; /* set by scanner_enter */
    Location displacement;  /* from the address of a character to its location */
    const char *token_end;  /* of the last token taken */
    const char *comment; /* the one or two characters that start a comment to the end of the line */
    bool has_slash_comments; /* `//` starts one too */
    Symbols *symbols;
    Diagnostics *diagnostics;
    bool has_holes; /* of a template: where a number must be known, a name may stand for one */
} Scanner;

/* The first character at or after `at` that is neither a blank nor in a C comment. */
const char *skip_blanks(const Scanner *scanner, const char *at);

/* Ends the current token at `end`. */
static inline void scanner_advance_to(Scanner *scanner, const char *end)
{
    scanner->token_end = end;
    if (character_is(*end, CHARACTER_BLANK | CHARACTER_SLASH)) {
        if (SELDOM(*end == '/' || character_is(end[1], CHARACTER_BLANK | CHARACTER_SLASH)))
            end = skip_blanks(scanner, end);
        else
            end++;
    }
    scanner->at = end;
}

/* Starts at the first token from `at`, which is in `passage`. */
static inline void scanner_enter(Scanner *scanner, const Passage *passage, const char *at)
{
    scanner->passage = passage;
    scanner->displacement = passage->start - (Location)(uintptr_t)passage->text.start;
    scanner_advance_to(scanner, at);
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
    unsigned classes = classes_of_character(*at);
    return classes & CHARACTER_STATEMENT_END ||
           (classes & CHARACTER_COMMENT && *at == scanner->comment[0] &&
            (!scanner->comment[1] || at[1] == scanner->comment[1]));
}

/* The name at the scanner; empty if there is none. */
static inline Text scanner_peek_name(const Scanner *scanner)
{
    const char *at = scanner->at;
    return character_is(*at, CHARACTER_NAME_START) ? word_at(at) : (Text){at, 0};
}

static ALWAYS_INLINE Text scanner_take_name(Scanner *scanner)
{
    if (!character_is(*scanner->at, CHARACTER_NAME_START))
        return (Text){scanner->at, 0};
    Text name = word_at(scanner->at);
    scanner_advance_to(scanner, name.start + name.length);
    return name;
}

/* The same, for the name that starts a statement. In a listing, spaces pad it out to a column. */
static ALWAYS_INLINE Text scanner_take_first_name(Scanner *scanner)
{
    Text name = scanner_peek_name(scanner);
    if (!name.length)
        return name;
    const char *end = name.start + name.length;
    scanner_advance_to(scanner,
                       *end == ' ' ? end + leading_positions(positions_of(end, ' ')) : end);
    scanner->token_end = end;
    return name;
}

static inline Location scanner_location(const Scanner *scanner, const char *at)
{
    return (Location)(uintptr_t)at + scanner->displacement;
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
    return (Span){scanner_location(scanner, start), scanner_location(scanner, end)};
}

/* The same, quicker where a token is known to have been taken. */
static inline Span scanner_span_taken(const Scanner *scanner, const char *start)
{
    return (Span){scanner_location(scanner, start), scanner_location(scanner, scanner->token_end)};
}

/* The end of the string or character constant at `at`, or else of the one character there. */
const char *skip_quoted(const char *at);

/* Takes whatever is left of the statement, or of it before a C comment that is never closed. */
void scanner_skip_statement(Scanner *scanner);

/* Reports "expected WHAT" and what stands there instead. Returns false. */
bool scanner_expected(Scanner *scanner, const char *what) SELDOM_RUN;

static inline bool scanner_expect(Scanner *scanner, char c)
{
    return scanner_take(scanner, c) || scanner_expected(scanner, (char[]){'\'', c, '\'', 0});
}

/* An integer in base 2, 8, 10 or 16. The scanner is at a digit. */
bool scanner_take_number(Scanner *scanner, uint64_t *value);

/* As scanner_take_number, for an integer of `size` bytes, stored with its low byte first. */
bool scanner_take_wide_number(Scanner *scanner, uint8_t *bytes, size_t size);

/* 'c or 'c', with C's escapes. The scanner is at the quote. */
bool scanner_take_character(Scanner *scanner, uint64_t *value);

/* Adds the bytes of a quoted string, with its escapes replaced. */
bool scanner_take_string(Scanner *scanner, Buffer *bytes);

#endif
