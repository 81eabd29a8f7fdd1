/* A whole command line of GCC or Clang, cut into arguments that can be put together again with some
 * left out or changed. An argument that means nothing here keeps its words and its place. */
#ifndef INLAY_LAUNCH_INVOCATION_H
#define INLAY_LAUNCH_INVOCATION_H

#include "clang/command.h"

#define STANDARD_INPUT_NAME "<stdin>"

typedef enum Role {
    ROLE_OTHER,
    ROLE_SOURCE,      /* C or C++ that is to be preprocessed; "-" is standard input */
    ROLE_OTHER_INPUT, /* for the assembler or the linker */
    ROLE_LANGUAGE,
    ROLE_DIRECTORY,
    ROLE_SYSTEM_DIRECTORY,
    ROLE_FORCED_INCLUDE,
    ROLE_PRECOMPILED,
    ROLE_PREFIX_MAP,
    ROLE_OUTPUT,
    ROLE_DEPFILE,
    ROLE_DEPENDENCIES, /* asks for a depfile, but does not name it */
    ROLE_PRINTING,     /* the output is preprocessed text, or dependencies */
    ROLE_DRY_RUN,
    ROLE_MANNER, /* any other choice of what is written, or how */
} Role;

/* It is spelled as the words of `lead`, and then `joined` and `value` as one word. */
typedef struct Argument {
    Role role;
    Words lead;
    const char *joined;
    const char *value;
    Language language; /* of a source */
    bool is_header;    /* a source that is to be precompiled */
} Argument;

typedef struct Invocation {
    Words words;               /* the same command, to be run as it is */
    ARRAY(Argument) arguments; /* from the compiler's name on */
    size_t wrappers;           /* how many of the words, such as "ccache", come before that */
    bool has_response_file;
} Invocation;

/* False if a response file or the last value is missing, which is for the compiler to report. */
bool invocation_read(Arena *arena, const Words *words, Invocation *invocation);

/* The last argument with that role, or NULL. */
const Argument *invocation_find(const Invocation *invocation, Role role);

/* The compiler and every flag that bears on preprocessing, but no file to read or write. */
Words invocation_question(Arena *arena, const Invocation *invocation);

/* The same, with the forced includes and the language: all that reads `source`, but its name. */
Words invocation_reading(Arena *arena, const Invocation *invocation, const Argument *source);

/* Adds an option at the end. */
void invocation_add(Arena *arena, Invocation *invocation, Argument argument);

/* Every file in which the command may write dependencies. */
Words invocation_depfiles(Arena *arena, const Invocation *invocation);

/* Spells the argument, with `value` in place of its own. */
void argument_add(Arena *arena, Words *words, const Argument *argument, const char *value);

/* The flag that makes a compiler read a source as C or C++. */
const char *language_flag(Language language);

static inline bool is_standard_input(const char *source)
{
    return strcmp(source, "-") == 0;
}

static inline bool is_standard_output(const char *path)
{
    return word_matches(text_of(path), "- /dev/stdout /dev/fd/1");
}

#endif
