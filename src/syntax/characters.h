/* Finds where a name, a number or a line ends. These lengths vary at random, and a loop over the
 * characters would end on a mispredicted branch, so several characters are tested at once. All but
 * name_at need padded text. */
#ifndef INLAY_SYNTAX_CHARACTERS_H
#define INLAY_SYNTAX_CHARACTERS_H

#include "base/bits.h"
#include "base/speed.h"
#include "base/text.h"

enum {
    CHARACTER_NAME = 1, /* so that a masked class can be added to a length */
    CHARACTER_NAME_START = 2,
    CHARACTER_DIGIT = 4,
    CHARACTER_BLANK = 8,
    CHARACTER_STATEMENT_END = 16,
    CHARACTER_VALUE_END = 32, /* often follows an expression, and is no operator */
    CHARACTER_SLASH = 64,
    CHARACTER_COMMENT = 128, /* starts one on some target */
};

extern const uint8_t character_classes[256];

static inline unsigned classes_of_character(char c)
{
    return character_classes[(unsigned char)c];
}

static inline bool character_is(char c, unsigned classes)
{
    return classes_of_character(c) & classes;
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

enum {
    WINDOW_SIZE = 16,
    SHORT_LINE_SIZE = 3 * WINDOW_SIZE,
};

/* The set of positions in the window at `at` that hold `c`. */
static inline unsigned positions_of(const char *at, char c);

/* The same for the characters of names. Only the leading ones need be in the set. */
static inline unsigned name_positions(const char *at);

/* With its newline; zero if it is longer than SHORT_LINE_SIZE. These two read that many bytes. */
static inline size_t short_line_length(const char *at);
static inline bool is_same_short_line(const char *at, Text line);

#ifdef __SSE2__
typedef char SignedWindow __attribute__((vector_size(WINDOW_SIZE)));
typedef uint8_t ByteWindow __attribute__((vector_size(WINDOW_SIZE)));

static inline ByteWindow load_window(const char *at)
{
    ByteWindow window;
    memcpy(&window, at, sizeof window);
    return window;
}

static inline SignedWindow window_between(ByteWindow window, char first, char last)
{
    return (SignedWindow)(window + (uint8_t)(INT8_MAX - last)) >
           (char)(INT8_MAX - 1 - (last - first));
}

static inline unsigned window_set(SignedWindow tests)
{
    return (unsigned)__builtin_ia32_pmovmskb128(tests);
}

static inline unsigned positions_of(const char *at, char c)
{
    return window_set((SignedWindow)load_window(at) == c);
}

static inline unsigned name_positions(const char *at)
{
    ByteWindow window = load_window(at);
    SignedWindow letters = window_between(window | ('a' - 'A'), 'a', 'z');
    SignedWindow others = (window == '_') | (window == '.') | (window == '$');
    return window_set(letters | window_between(window, '0', '9') | others) |
           window_set((SignedWindow)window);
}

static inline size_t short_line_length(const char *at)
{
    uint64_t ends = 0;
    for (size_t i = 0; i < SHORT_LINE_SIZE; i += WINDOW_SIZE)
        ends |= (uint64_t)positions_of(at + i, '\n') << i;
    return ends ? first_bit(ends) + 1 : 0;
}

static inline bool is_same_short_line(const char *at, Text line)
{
    uint64_t same = 0;
    for (size_t i = 0; i < SHORT_LINE_SIZE; i += WINDOW_SIZE)
        same |= (uint64_t)window_set(load_window(at + i) == load_window(line.start + i)) << i;
    return first_bit(~same) >= line.length;
}
#else
static inline unsigned positions_of(const char *at, char c)
{
    unsigned positions = 0;
    for (unsigned i = 0; i < WINDOW_SIZE; i++)
        positions |= (unsigned)(at[i] == c) << i;
    return positions;
}

static inline unsigned name_positions(const char *at)
{
    unsigned length = 0;
    while (length < WINDOW_SIZE && character_is(at[length], CHARACTER_NAME))
        length++;
    return (unsigned)low_bits(length);
}

static inline size_t short_line_length(const char *at)
{
    const char *end = memchr(at, '\n', SHORT_LINE_SIZE);
    return end ? (size_t)(end - at) + 1 : 0;
}

static inline bool is_same_short_line(const char *at, Text line)
{
    return memcmp(at, line.start, line.length) == 0;
}
#endif

/* How many positions of a window, from the first, are in the set. */
static inline size_t leading_positions(unsigned positions)
{
    return (unsigned)__builtin_ctz(~positions);
}

/* The letters, digits and other characters of names at `at`. */
static inline Text word_at(const char *at)
{
    size_t length = leading_positions(name_positions(at));
    for (size_t more = length; SELDOM(more == WINDOW_SIZE); length += more)
        more = leading_positions(name_positions(at + length));
    return (Text){at, length};
}

typedef struct LowerWord {
    uint64_t characters; /* and then zeros */
    size_t length;
} LowerWord;

/* The small letters and digits that start `characters`, up to seven. These have bit 5 and one
 * beside it, which blanks, commas, brackets and dots do not. Some other punctuation is taken too,
 * so the result is only for comparing with known names. */
static ALWAYS_INLINE LowerWord lower_word(uint64_t characters)
{
    characters &= UINT64_MAX >> 8;
    uint64_t ends = ~(characters & (characters << 1 | characters >> 1)) & EACH_BYTE(0x20);
    return (LowerWord){characters & (ends ^ (ends - 1)) >> 6, (unsigned)__builtin_ctzll(ends) / 8};
}

/* The value of the eight digits in the bytes of `digits`, of which the lowest counts most. */
static inline uint64_t join_digits(uint64_t digits, uint64_t base)
{
    uint64_t pairs = (digits * (base << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
    uint64_t fours = (pairs * (base * base << 16 | 1) >> 16) & 0x0000ffff0000ffff;
    return fours * (base * base * base * base << 32 | 1) >> 32;
}

/* Sets the top bit of the first byte that is `limit` or more, and of none before it. */
static inline uint64_t bytes_not_below(uint64_t word, unsigned limit)
{
    return ((word + EACH_BYTE(0x80 - limit)) | word) & EACH_BYTE(0x80);
}

/* The end of the first eight or fewer digits of a decimal or hexadecimal number; NULL if there is
 * no such number. */
static ALWAYS_INLINE const char *short_number_at(const char *at, uint64_t *value)
{
    bool is_hexadecimal = at[0] == '0' && at[1] == 'x';
    if (!is_hexadecimal) {
        uint64_t digits = load_characters(at) ^ EACH_BYTE('0');
        size_t length = first_bit(bytes_not_below(digits, 10)) / 8;
        if (!length || ((at[0] == '0') & (length > 1)))
            return NULL;
        *value = join_digits(digits << (64 - 8 * length), 10);
        return at + length;
    }
    uint64_t word = load_characters(at + 2);
    uint64_t letters = ((word | EACH_BYTE(0x20)) ^ EACH_BYTE(0x60)) - EACH_BYTE(1);
    size_t length =
        first_bit(bytes_not_below(word ^ EACH_BYTE('0'), 10) & bytes_not_below(letters, 6)) / 8;
    if (!length)
        return NULL;
    uint64_t digits = (word & EACH_BYTE(0x0f)) + 9 * (word >> 6 & EACH_BYTE(1));
    *value = join_digits(digits << (64 - 8 * length), 16);
    return at + 2 + length;
}

/* The same, after a minus sign or none. */
static ALWAYS_INLINE const char *short_integer_at(const char *at, int64_t *value)
{
    bool is_negative = *at == '-';
    uint64_t magnitude = 0;
    const char *end = short_number_at(at + is_negative, &magnitude);
    *value = is_negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return end;
}

#endif
