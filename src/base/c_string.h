/* The escapes of C's string literals, in both directions. */
#ifndef INLAY_BASE_C_STRING_H
#define INLAY_BASE_C_STRING_H

#include "base/text.h"

/* One character of a literal: a byte, or a code point in UTF-8. */
typedef struct CCharacter {
    char bytes[4];
    uint8_t count;
    size_t spelled_length;
} CCharacter;

/* `at` is a backslash within a literal. */
CCharacter c_escape_at(const char *at);

/* Adds a literal, with its quotes, that means `value` in every dialect and source encoding. */
void buffer_add_c_string(Buffer *buffer, Text value);

/* The same literal by itself. */
const char *c_string_literal(Arena *arena, Text value);

/* A literal for an assertion or an attribute to print, where Clang takes no numeric escape. What
 * would need one is shown as <1B>. */
const char *c_message_literal(Arena *arena, Text message);

#endif
