/* Lists of strings: command lines, and the small tables that sort their words. */
#ifndef INLAY_CLANG_WORDS_H
#define INLAY_CLANG_WORDS_H

#include "base/map.h"

typedef ARRAY(const char *) Words;

void words_add(Arena *arena, Words *words, const Words *more);

bool words_have(const Words *words, const char *word);

/* A copy that ends with NULL, as exec takes it. */
char *const *words_vector(Arena *arena, const Words *words);

/* Splits a command line as a POSIX shell does, but expands nothing. False if a quote is open. */
bool words_split(Arena *arena, Text line, Words *words);

/* As words_add, with each @FILE replaced by the words in it. Returns NULL, or what went wrong. */
const char *words_add_opened(Arena *arena, const char *directory, Words *words, const Words *more);

/* Whether `word` fits one of the space-separated patterns, in which one `*` stands for any text. */
bool word_matches(Text word, const char *patterns);

/* Adds a copy of `key` to a set. False if it was there. */
bool set_add(Arena *arena, Map *set, Text key);

#endif
