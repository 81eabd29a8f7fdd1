/* What the part of a runner that knows its processor provides. It needs no C library, as the code
 * that it runs may overwrite the thread pointer. */
#ifndef INLAY_TESTS_ISA_RUNNER_RUNNER_H
#define INLAY_TESTS_ISA_RUNNER_RUNNER_H

#include "protocol.h"

#include <stddef.h>

/* What the kernel gives a signal's handler, and resumes from. */
typedef struct Context Context;

/* How every machine's Context starts. */
typedef struct ContextHead {
    unsigned long flags;
    void *link;
    void *stack_base;
    int stack_flags;
    size_t stack_size;
} ContextHead;

enum {
    SIGNAL_SET_SIZE = 128
};

/* The entry point. */
void start(void);

long system_call(long number, long a, long b, long c, long d, long e);

/* Is given the first context, which the runner itself was in. */
void describe_machine(const Context *context, Extent *extents);

void load_state(Context *context, const State *state, uintptr_t start);
void save_state(const Context *context, State *state);

void copy_bytes(void *to, const void *from, size_t size);

#endif
