#include "clang/literal.h"

#include "base/c_string.h"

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

/* Returns the index after the escape that starts at `first`. */
static size_t add_escape(Decoder *decoder, const CToken *token, size_t first)
{
    CCharacter character = c_escape_at(token->text.start + first);
    size_t end = first + character.spelled_length;
    for (size_t i = 0; i < character.count; i++)
        add_byte(decoder, (unsigned char)character.bytes[i], token, first, end);
    return end;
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
