/* What the examples use to check themselves, with or without a C library. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if __STDC_HOSTED__
#undef NDEBUG
#include <assert.h>
#include <pthread.h>

static inline void run_two_at_once(void *(*work)(void *))
{
    pthread_t other;
    assert(pthread_create(&other, NULL, work, NULL) == 0);
    work(NULL);
    assert(pthread_join(other, NULL) == 0);
}
#else
#define assert(condition) ((condition) ? (void)0 : __builtin_trap())

static inline void run_two_at_once(void *(*work)(void *))
{
    work(NULL);
    work(NULL);
}
#endif

#endif
