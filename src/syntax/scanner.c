#include "syntax/scanner.h"

#define B CHARACTER_BLANK
#define C CHARACTER_COMMENT
#define D (CHARACTER_DIGIT | CHARACTER_NAME)
#define E CHARACTER_STATEMENT_END
#define L (CHARACTER_NAME_START | CHARACTER_NAME)
#define N CHARACTER_NAME
#define S (CHARACTER_SLASH | CHARACTER_COMMENT)
#define V CHARACTER_VALUE_END
#define SIXTEEN_LETTERS L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L

/* Bytes above ASCII are letters, so that names may be in UTF-8. */
/* clang-format off */
const uint8_t character_classes[256] = {
    E, 0, 0, 0, 0, 0, 0, 0, 0, B, E, B, B, B, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    B, 0, 0, C, N, 0, 0, 0, V, V, 0, 0, V, 0, L, S, /*  !"#$%&'()*+,-./ */
    D, D, D, D, D, D, D, D, D, D, 0, E, 0, 0, 0, 0, /* 0123456789:;<=>? */
    C, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, /* @ABCDEFGHIJKLMNO */
    L, L, L, L, L, L, L, L, L, L, L, 0, 0, V, 0, L, /* PQRSTUVWXYZ[\]^_ */
    0, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, /* `abcdefghijklmno */
    L, L, L, L, L, L, L, L, L, L, L, 0, 0, 0, 0, 0, /* pqrstuvwxyz{|}~  */
    SIXTEEN_LETTERS, SIXTEEN_LETTERS, SIXTEEN_LETTERS, SIXTEEN_LETTERS,
    SIXTEEN_LETTERS, SIXTEEN_LETTERS, SIXTEEN_LETTERS, SIXTEEN_LETTERS,
};
/* clang-format on */

enum {
    NOT_A_DIGIT = 99,
    LONGEST_QUOTED_TOKEN = 40,
};

/* The end of the C comment at `at`; NULL if its passage ends first. */
static const char *comment_end(const Scanner *scanner, const char *at)
{
    Text text = scanner->passage->text;
    for (at += 2; *at && at + 1 < text.start + text.length; at++)
        if (at[0] == '*' && at[1] == '/')
            return at + 2;
    return NULL;
}

const char *skip_blanks(const Scanner *scanner, const char *at)
{
    for (;;) {
        while (character_is(*at, CHARACTER_BLANK))
            at++;
        if (at[0] != '/' || at[1] != '*')
            break;
        const char *end = comment_end(scanner, at);
        if (!end)
            return at;
        at = end;
    }
    return scanner->has_slash_comments && at[0] == '/' && at[1] == '/' ? at + strcspn(at, "\n")
                                                                       : at;
}

bool scanner_expected(Scanner *scanner, const char *what)
{
    Text found = {scanner->at, 1};
    if (character_is(found.start[0], CHARACTER_NAME))
        while (found.length < LONGEST_QUOTED_TOKEN &&
               character_is(found.start[found.length], CHARACTER_NAME))
            found.length++;
    Span span = scanner_span_of(scanner, found);
    unsigned char first = (unsigned char)found.start[0];
    if (scanner_at_statement_end(scanner))
        return diagnose(scanner->diagnostics, span, "expected %s before the end of the line", what);
    if (first < ' ' || first > '~')
        return diagnose(scanner->diagnostics, span, "expected %s, found byte 0x%02x", what, first);
    return diagnose(scanner->diagnostics, span, "expected %s, found '%.*s'", what,
                    TEXT_ARGUMENTS(found));
}

static unsigned digit_value(char c)
{
    unsigned decimal = (unsigned)(c - '0');
    unsigned letter = (unsigned)((c | ('a' - 'A')) - 'a');
    return decimal < 10 ? decimal : letter < 6 ? letter + 10 : NOT_A_DIGIT;
}

static unsigned take_base(const char **at)
{
    if ((*at)[0] != '0')
        return 10;
    char marker = lower_case((*at)[1]);
    unsigned base = marker == 'x' ? 16 : marker == 'b' ? 2 : 8;
    if (base == 8 || digit_value((*at)[2]) >= base)
        return 8;
    *at += 2;
    return base;
}

/* `at` is where the digits ended. */
static bool finish_number(Scanner *scanner, const char *at, bool overflows, size_t size)
{
    const char *start = scanner->at;
    /* GNU as ignores C's suffixes, which reach it through shared headers. */
    at += lower_case(*at) == 'u';
    while (lower_case(*at) == 'l')
        at++;
    const char *end = at;
    while (character_is(*end, CHARACTER_NAME))
        end++;
    scanner_advance_to(scanner, end);
    Span span = scanner_span_from(scanner, start);
    Text written = text_between(start, end);
    if (end != at)
        return diagnose(scanner->diagnostics, span, "'%.*s' is not a number",
                        TEXT_ARGUMENTS(written));
    return !overflows || diagnose(scanner->diagnostics, span, "'%.*s' does not fit in %zu bits",
                                  TEXT_ARGUMENTS(written), 8 * size);
}

bool scanner_take_number(Scanner *scanner, uint64_t *value)
{
    const char *at = scanner->at;
    unsigned base = take_base(&at);
    uint64_t number = 0;
    bool overflows = false;
    for (unsigned digit; (digit = digit_value(*at)) < base; at++) {
        overflows |= __builtin_mul_overflow(number, base, &number);
        overflows |= __builtin_add_overflow(number, digit, &number);
    }
    *value = number;
    if (overflows || character_is(*at, CHARACTER_NAME))
        return finish_number(scanner, at, overflows, sizeof number);
    scanner_advance_to(scanner, at);
    return true;
}

bool scanner_take_wide_number(Scanner *scanner, uint8_t *bytes, size_t size)
{
    const char *at = scanner->at;
    unsigned base = take_base(&at);
    bool overflows = false;
    memset(bytes, 0, size);
    for (unsigned carry; (carry = digit_value(*at)) < base; at++) {
        for (size_t i = 0; i < size; i++) {
            carry += bytes[i] * base;
            bytes[i] = (uint8_t)carry;
            carry >>= 8;
        }
        overflows |= carry != 0;
    }
    return finish_number(scanner, at, overflows, size);
}

/* Reads one character of a literal, or one escape. */
static char take_literal_byte(const char **cursor)
{
    static const char letters[] = "bfnrtv";
    static const char meanings[] = "\b\f\n\r\t\v";
    const char *at = *cursor;
    unsigned value = (unsigned char)*at++;
    if (value == '\\' && *at) {
        const char *letter = strchr(letters, *at);
        value = 0;
        if (character_is(*at, CHARACTER_DIGIT)) {
            for (const char *end = at + 3; at < end && character_is(*at, CHARACTER_DIGIT); at++)
                value = value * 8 + digit_value(*at);
        } else if (lower_case(*at) == 'x') {
            for (at++; digit_value(*at) != NOT_A_DIGIT; at++)
                value = value * 16 + digit_value(*at);
        } else {
            value = (unsigned char)(letter ? meanings[letter - letters] : *at);
            at++;
        }
    }
    *cursor = at;
    return (char)value;
}

bool scanner_take_character(Scanner *scanner, uint64_t *value)
{
    const char *at = scanner->at + 1;
    if (!*at || *at == '\n') {
        scanner_advance_to(scanner, at);
        return scanner_expected(scanner, "a character");
    }
    *value = (unsigned char)take_literal_byte(&at);
    scanner_advance_to(scanner, at + (*at == '\''));
    return true;
}

bool scanner_take_string(Scanner *scanner, Buffer *bytes)
{
    const char *start = scanner->at;
    if (*start != '"')
        return scanner_expected(scanner, "a quoted string");
    const char *at = start + 1;
    for (;;) {
        Text plain = {at, strcspn(at, "\"\n\\")};
        buffer_add(bytes, plain);
        at += plain.length;
        if (*at != '\\')
            break;
        buffer_add_char(bytes, take_literal_byte(&at));
    }
    bool closed = *at == '"';
    scanner_advance_to(scanner, at + closed);
    return closed || diagnose(scanner->diagnostics, scanner_span_from(scanner, start),
                              "this string has no closing quote");
}

const char *skip_quoted(const char *at)
{
    char quote = *at++;
    if (quote != '"' && quote != '\'')
        return at;
    while (*at && *at != '\n' && (*at != quote || quote == '\'')) {
        take_literal_byte(&at);
        if (quote == '\'')
            break;
    }
    return at + (*at == quote);
}

void scanner_skip_statement(Scanner *scanner)
{
    while (!scanner_at_statement_end(scanner) && (scanner->at[0] != '/' || scanner->at[1] != '*')) {
        const char *at = scanner->at;
        Text word = word_at(*at == '"' || *at == '\'' ? skip_quoted(at) : at + 1);
        scanner_advance_to(scanner, word.start + word.length);
    }
}
