/* Finds the #include lines of a file at close to memory speed, and the files that they may name. It
 * does not know where comments, strings or skipped groups are, so it also finds some that the
 * compiler does not. */
#ifndef INLAY_LAUNCH_INCLUDES_H
#define INLAY_LAUNCH_INCLUDES_H

#include "clang/compiler.h"

typedef enum HeaderKind {
    HEADER_QUOTED,
    HEADER_ANGLED,
    HEADER_COMPUTED, /* only a preprocessor can tell what it names, if anything */
} HeaderKind;

typedef struct HeaderName {
    HeaderKind kind;
    Text name; /* in the file's text, without its delimiters; a computed one is empty */
} HeaderName;

typedef struct Include {
    const char *start; /* of the directive */
    HeaderName header;
} Include;

typedef ARRAY(Include) Includes;

/* Each of these reads a text that ends with a zero byte. */
Includes includes_find(Arena *arena, Text text);

/* If `at` is the `#` of an #include, #include_next or #import, reads what it names. */
bool include_at(const char *at, HeaderName *header);

/* Where the directive in which `at` lies ends: at a newline that no backslash or comment hides. */
const char *directive_end(const char *at);

/* The paths at which a quoted or angled header is looked for, in order. `beside` is the directory
 * of the file that includes it, as path_directory gives it. */
Words header_candidates(Arena *arena, const CompilerFacts *facts, Text beside, HeaderName header);

#endif
