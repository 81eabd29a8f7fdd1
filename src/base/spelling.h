/* "Did you mean": offer every known name, and keep the one nearest to what was written. */
#ifndef INLAY_BASE_SPELLING_H
#define INLAY_BASE_SPELLING_H

#include "base/text.h"

/* Start one as `Suggestion suggestion = {.written = name}`. */
typedef struct Suggestion {
    Text written;
    const char *nearest; /* NULL while nothing is near enough */
    size_t distance;     /* of the nearest, plus one; zero while there is none */
} Suggestion;

/* `name` is in lower case. */
void suggestion_offer(Suggestion *suggestion, const char *name);

/* For a name in any case that is not a string. If it is the nearest so far, the caller keeps it. */
bool suggestion_is_nearer(Suggestion *suggestion, Text name);

/* "; did you mean 'x'?", or nothing. */
const char *suggestion_phrase(Arena *arena, const Suggestion *suggestion);

#endif
