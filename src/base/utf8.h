/* One character at a time, whatever the locale. */
#ifndef INLAY_BASE_UTF8_H
#define INLAY_BASE_UTF8_H

#include "base/text.h"

enum {
    UTF8_LONGEST = 4
};

/* The length of the first character of some text, or zero if that is not UTF-8. */
size_t utf8_decode(Text text, uint32_t *code);

/* Returns the length. */
uint8_t utf8_encode(uint32_t code, char bytes[UTF8_LONGEST]);

/* Whether a character is unsafe to show: a control other than the tab, or one that turns the
 * direction of the text. */
bool utf8_is_control(uint32_t code);

/* Takes each byte for the character of that number. */
Text utf8_from_latin1(Arena *arena, Text text);

#endif
