/* Lists of strings: command lines, and the small tables that sort their words. */
#ifndef INLAY_CLANG_WORDS_H
#define INLAY_CLANG_WORDS_H

#include "base/map.h"

typedef ARRAY(const char *) Words;

void words_add(Arena *arena, Words *words, const Words *more);

/* Splits a command line as a POSIX shell does, but expands nothing. False if a quote is open. */
bool words_split(Arena *arena, Text line, Words *words);

/* Whether `word` fits one of the space-separated patterns, in which one `*` stands for any text. */
bool word_matches(Text word, const char *patterns);

/* Adds a copy of `key` to a set. False if it was there. */
bool set_add(Arena *arena, Map *set, Text key);

#endif
