/* Reads assembler tokens straight from the text, on demand. A token is a slice of its passage, so
 * it costs no allocation and its address gives its location. Every function that takes a token
 * also skips the blanks after it: the scanner always rests on a token or on a statement's end. */
#ifndef INLAY_SYNTAX_SCANNER_H
#define INLAY_SYNTAX_SCANNER_H

#include "base/bits.h"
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
    CHARACTER_VALUE_END = 32, /* often follows an expression, and is no operator */
    CHARACTER_SLASH = 64,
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
    scanner->at = scanner->token_end = end;
    if (!character_is(*end, CHARACTER_BLANK | CHARACTER_SLASH))
        return;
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

/* Eight characters, with the first in the low byte. */
static inline uint64_t load_characters(const char *start)
{
    uint64_t word;
    memcpy(&word, start, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* How many of those, from the first, are letters and digits. */
static inline size_t count_alphanumerics(uint64_t word)
{
    uint64_t low = word & EACH_BYTE(0x7f);
    uint64_t folded = low | EACH_BYTE(0x20);
    uint64_t letters = (folded + EACH_BYTE(0x80 - 'a')) & ~(folded + EACH_BYTE(0x7f - 'z'));
    uint64_t digits = (low + EACH_BYTE(0x80 - '0')) & ~(low + EACH_BYTE(0x7f - '9'));
    return first_bit((~(letters | digits) | word) & EACH_BYTE(0x80)) / 8;
}

/* The name at `at`, as name_at finds it, but with no branch on the length of one that is short and
 * has only letters and digits, as registers do. */
static inline Text short_name_at(const char *at)
{
    size_t length = count_alphanumerics(load_characters(at));
    return character_is(at[length], CHARACTER_NAME) ? name_at(at) : (Text){at, length};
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

/* The end of a decimal or hexadecimal number of up to eight digits at `at`, all of which are read
 * at once. NULL if there is anything else. */
static inline const char *short_number_at(const char *at, uint64_t *value)
{
    bool is_hexadecimal = (at[0] == '0') & (at[1] == 'x');
    const char *digits = is_hexadecimal ? at + 2 : at;
    uint64_t word = load_characters(digits);
    size_t length = count_alphanumerics(word);
    if (!length || character_is(digits[length], CHARACTER_NAME))
        return NULL;
    word <<= 64 - 8 * length;
    uint64_t letters = word >> 6 & EACH_BYTE(1);
    uint64_t number = (word & EACH_BYTE(0x0f)) + 9 * letters;
    uint64_t past_f = (number | (word & letters << 4)) & EACH_BYTE(0x10);
    bool is_octal = (at[0] == '0') & (length > 1);
    if (is_hexadecimal ? past_f : letters | is_octal)
        return NULL;
    uint64_t base = is_hexadecimal ? 16 : 10;
    number = (number * base + (number >> 8)) & 0x00ff00ff00ff00ff;
    number = (number * (base * base) + (number >> 16)) & 0x0000ffff0000ffff;
    *value = (number * (base * base * base * base) + (number >> 32)) & UINT32_MAX;
    return digits + length;
}

/* As scanner_take_number, for an integer of `size` bytes, stored with its low byte first. */
bool scanner_take_wide_number(Scanner *scanner, uint8_t *bytes, size_t size);

/* 'c or 'c', with C's escapes. The scanner is at the quote. */
bool scanner_take_character(Scanner *scanner, uint64_t *value);

/* Adds the bytes of a quoted string, with its escapes replaced. */
bool scanner_take_string(Scanner *scanner, Buffer *bytes);

#endif
