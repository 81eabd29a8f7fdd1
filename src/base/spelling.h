/* "Did you mean": offer every known name, and keep the one nearest to what was written. */
#ifndef INLAY_BASE_SPELLING_H
#define INLAY_BASE_SPELLING_H

#include "base/text.h"

/* Start one as `Suggestion suggestion = {.written = name}`. */
typedef struct Suggestion {
    Text written;
    const char *nearest; /* NULL while nothing is near enough */
    size_t distance;
} Suggestion;

/* `name` is in lower case. */
void suggestion_offer(Suggestion *suggestion, const char *name);

/* "; did you mean 'x'?", or nothing. */
const char *suggestion_phrase(Arena *arena, const Suggestion *suggestion);

#endif
