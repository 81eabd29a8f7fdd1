/* Lists of strings. */
#ifndef INLAY_BASE_WORDS_H
#define INLAY_BASE_WORDS_H

#include "base/text.h"

typedef ARRAY(const char *) Words;

void words_add(Arena *arena, Words *words, const Words *more);

void words_format(Arena *arena, Words *words, const char *format, ...) PRINTF_LIKE(3);

/* Adds `word` unless an equal one is there. */
void words_add_once(Arena *arena, Words *words, const char *word);

bool words_have(const Words *words, const char *word);

const char *words_join(Arena *arena, const Words *words, const char *separator);

/* A copy that ends with NULL, as exec takes it. */
char *const *words_vector(Arena *arena, const Words *words);

/* Whether `word` fits one of the space-separated patterns, in which one `*` stands for any text. */
bool word_matches(Text word, const char *patterns);

#endif
