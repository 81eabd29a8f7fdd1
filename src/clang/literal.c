#include "clang/literal.h"

#include <ctype.h>

typedef struct Decoder {
    Buffer text;
    ARRAY(Piece) pieces;
} Decoder;

/* Adds a byte that is spelled by the token's bytes from `first` to just before `end`. */
static void add_byte(Decoder *decoder, uint32_t value, const CToken *token, size_t first,
                     size_t end)
{
    Location begin = token_origin(token, first);
    Span from = begin ? (Span){begin, token_origin(token, end - 1) + 1} : (Span){0};
    bool verbatim = from.end == from.begin + 1 && value != '\n';
    size_t count = decoder->pieces.count;
    Piece *last = count ? &decoder->pieces.items[count - 1] : &(Piece){0};
    if (count && last->from.end == begin && (!begin || (verbatim && last->verbatim)))
        last->from.end = from.end;
    else
        PUSH(decoder->text.arena, &decoder->pieces,
             (Piece){(uint32_t)decoder->text.bytes.count, from, verbatim});
    buffer_add_char(&decoder->text, (char)value);
}

static uint32_t take_digits(Text text, size_t *next, unsigned base, size_t limit)
{
    uint32_t value = 0;
    for (; limit && isxdigit((unsigned char)text.start[*next]); limit--, ++*next) {
        char c = lower_case(text.start[*next]);
        unsigned digit = (unsigned)(c <= '9' ? c - '0' : c - 'a' + 10);
        if (digit >= base)
            break;
        value = value * base + digit;
    }
    return value;
}

static void add_code_point(Decoder *decoder, uint32_t point, const CToken *token, size_t first,
                           size_t end)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    add_byte(decoder, leads[more] | point >> 6 * more, token, first, end);
    while (more--)
        add_byte(decoder, 0x80 | (point >> 6 * more & 0x3f), token, first, end);
}

/* Returns the index after the escape that starts at `first`. */
static size_t add_escape(Decoder *decoder, const CToken *token, size_t first)
{
    static const char letters[] = "abeEfnrtv";
    static const char values[] = "\a\b\033\033\f\n\r\t\v";
    size_t next = first + 2;
    char c = token->text.start[first + 1];
    if (c == 'u' || c == 'U') {
        uint32_t point = take_digits(token->text, &next, 16, c == 'u' ? 4 : 8);
        add_code_point(decoder, point, token, first, next);
        return next;
    }
    const char *letter = c ? strchr(letters, c) : NULL;
    uint32_t value = (unsigned char)(letter ? values[letter - letters] : c);
    if (c == 'x') {
        value = take_digits(token->text, &next, 16, SIZE_MAX);
    } else if (c >= '0' && c <= '7') {
        next--;
        value = take_digits(token->text, &next, 8, 3);
    }
    add_byte(decoder, value, token, first, next);
    return next;
}

static void add_token(Decoder *decoder, const CToken *token)
{
    const char *text = token->text.start;
    size_t next = strcspn(text, "\"") + 1;
    size_t end = token->text.length - 1;
    bool is_raw = next > 1 && text[next - 2] == 'R';
    if (is_raw) {
        size_t fence = strcspn(text + next, "(") + 1;
        next += fence;
        end -= fence;
    }
    while (next < end) {
        if (text[next] == '\\' && !is_raw) {
            next = add_escape(decoder, token, next);
            continue;
        }
        if (text[next] != '\r' || text[next + 1] != '\n')
            add_byte(decoder, (unsigned char)text[next], token, next, next + 1);
        next++;
    }
}

Literal literal_join(Arena *arena, const Sources *sources, const CToken *tokens, size_t count,
                     FilePlace otherwise)
{
    Decoder decoder = {.text = {.arena = arena}};
    for (size_t i = 0; i < count; i++)
        add_token(&decoder, &tokens[i]);
    Literal literal = {.text = buffer_text(&decoder.text)};
    EACH (const Piece, piece, decoder.pieces) {
        FilePlace place = sources_file_place(sources, piece->from, NULL);
        PUSH(arena, &literal.runs, (LiteralRun){piece->offset, place.file ? place : otherwise});
    }
    if (!literal.runs.count)
        PUSH(arena, &literal.runs, (LiteralRun){0, otherwise});
    return literal;
}

const char *literal_value(Arena *arena, const CToken *token)
{
    Decoder decoder = {.text = {.arena = arena}};
    add_token(&decoder, token);
    return buffer_text(&decoder.text).start;
}
