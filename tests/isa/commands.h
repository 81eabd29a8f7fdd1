/* Other programs, and a folder for their files. */
#ifndef INLAY_TESTS_ISA_COMMANDS_H
#define INLAY_TESTS_ISA_COMMANDS_H

#include "base/text.h"

/* Runs a line of the shell. False unless it ends with status zero. */
bool run_command(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

const char *make_folder(Arena *arena);
void remove_folder(Arena *arena, const char *folder);

/* Fails the test if there is no such file. */
Text read_whole(Arena *arena, const char *folder, const char *name);

#endif
