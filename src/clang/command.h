/* Sorts the words of a GCC or Clang command line by what they mean for parsing. A word that is not
 * known to matter is dropped, so none that loads a plugin or writes a file is ever passed on. */
#ifndef INLAY_CLANG_COMMAND_H
#define INLAY_CLANG_COMMAND_H

#include "clang/database.h"

typedef enum Language {
    LANGUAGE_UNKNOWN,
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_OTHER,
} Language;

/* For the value of -x, and for a file that no -x speaks for. */
Language language_named(const char *name);
Language language_of_file(const char *file, bool is_cxx_driver);

typedef struct Command {
    const char *compiler; /* its bare name, if it is one of GCC's or Clang's */
    const char *target;   /* from the compiler's prefix or a flag, or NULL */
    const char *width;    /* the last flag such as -m32, or NULL */
    bool is_cl;           /* it is one of cl.exe's or clang-cl's */
    Language language;
    Words dialect;      /* flags that change the predefined macros or the system's headers */
    Words preprocessor; /* -D, -I and the like */
    Words settings;     /* every -m, -f and -O */
} Command;

/* `extra` follows the entry's own arguments. Returns NULL, or why the command is unreadable. */
const char *command_read(Arena *arena, const Entry *entry, const Words *extra, Command *command);

#endif
