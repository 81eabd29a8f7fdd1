#include "base/utf8.h"

#include "base/bits.h"

size_t utf8_decode(Text text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.start;
    size_t length = 8 - bit_length(~bytes[0] & 0xffU);
    *code = bytes[0] & 0x7fU >> length;
    if (!length)
        return 1;
    if (length == 1 || length >= COUNT_OF(least) || length > text.length)
        return 0;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code >= least[length] && *code <= 0x10ffff && !is_surrogate ? length : 0;
}

uint8_t utf8_encode(uint32_t code, char bytes[UTF8_LONGEST])
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    uint8_t count = 0;
    bytes[count++] = (char)(leads[more] | code >> 6 * more);
    while (more--)
        bytes[count++] = (char)(0x80 | (code >> 6 * more & 0x3f));
    return count;
}

Text utf8_from_latin1(Arena *arena, Text text)
{
    Buffer converted = {.arena = arena};
    for (size_t i = 0; i < text.length; i++) {
        char bytes[UTF8_LONGEST];
        buffer_add(&converted, (Text){bytes, utf8_encode((unsigned char)text.start[i], bytes)});
    }
    return buffer_text(&converted);
}

bool utf8_is_control(uint32_t code)
{
    return (code < ' ' && code != '\t') || (code >= 0x7f && code < 0xa0) ||
           (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}
