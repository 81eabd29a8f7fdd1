/* The value of string literals, and where each byte of it was spelled. */
#ifndef INLAY_CLANG_LITERAL_H
#define INLAY_CLANG_LITERAL_H

#include "c/tokens.h"
#include "clang/statement.h"

/* Joins `count` string tokens. Bytes that are in no file are placed at `otherwise`. */
Literal literal_join(Arena *arena, const Sources *sources, const CToken *tokens, size_t count,
                     FilePlace otherwise);

/* The value of one string token. */
const char *literal_value(Arena *arena, const CToken *token);

#endif
