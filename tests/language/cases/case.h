/* What the self-checking cases share. They are all built into one file, so names are unique. */
#ifndef CASE_H
#define CASE_H

#include "example.h"

typedef uintptr_t Word;

#ifdef __clang__
#define APART __attribute__((noinline)) static
#else
#define APART __attribute__((noipa)) static
#endif

/* The same value, of which the compiler knows nothing. */
static inline Word opaque(Word value)
{
    volatile Word copy = value;
    return copy;
}

#define FOUR(apply, n) apply(n##0) apply(n##1) apply(n##2) apply(n##3)
#define MANY(apply) FOUR(apply, 1) FOUR(apply, 2) FOUR(apply, 3) FOUR(apply, 4) \
                    FOUR(apply, 5) FOUR(apply, 6) FOUR(apply, 7) FOUR(apply, 8)
#define HOLD_ONE(n) Word word##n = opaque(n); double real##n = (int)opaque(n);
#define CHECK_ONE(n) wrong |= (word##n != opaque(n)) | (real##n != (int)opaque(n));

/* Between these two, there are more live values than registers. Neither makes a call unless the
 * check fails or nothing is inlined. */
#define HOLD_EVERY_REGISTER MANY(HOLD_ONE) (void)0
#define CHECK_EVERY_REGISTER     \
    do {                         \
        int wrong = 0;           \
        MANY(CHECK_ONE)          \
        if (wrong)               \
            __builtin_trap();    \
    } while (0)

#endif
