/* Splits command lines and response files into words. */
#ifndef INLAY_CLANG_COMMAND_LINE_H
#define INLAY_CLANG_COMMAND_LINE_H

#include "base/words.h"

/* Splits a command line as a POSIX shell does, but expands nothing. False if a quote is open. */
bool words_split(Arena *arena, Text line, Words *words);

/* As words_add, with each @FILE replaced by the words in it. Returns NULL, or what went wrong. */
const char *words_add_opened(Arena *arena, const char *directory, Words *words, const Words *more);

#endif
