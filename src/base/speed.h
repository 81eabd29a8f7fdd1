/* Hints for the few paths that run once for each line or token of a large text. */
#ifndef INLAY_BASE_SPEED_H
#define INLAY_BASE_SPEED_H

#define ALWAYS_INLINE inline __attribute__((always_inline))

/* Inlines all that a function calls, but for what is OUT_OF_LINE or in another file. */
#define FLATTENED __attribute__((flatten))

/* For a case that would take registers from the usual one beside it. */
#define OUT_OF_LINE __attribute__((noinline))

/* For a function that few texts reach, such as one that reports a mistake. */
#define SELDOM_RUN __attribute__((cold))

#define SELDOM(condition) __builtin_expect(!!(condition), 0)

#endif
