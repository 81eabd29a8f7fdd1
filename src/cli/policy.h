/* The options that say which findings count. `inlay check` and `inlay cc --check` share them. */
#ifndef INLAY_CLI_POLICY_H
#define INLAY_CLI_POLICY_H

#include "cli/cli.h"

typedef struct Policy {
    uint64_t disabled; /* a set of rules */
    Words included;    /* globs */
    Words excluded;
    bool shows_system_headers;
    bool fails_on_warning;
    const char *baseline; /* a path, or NULL */
} Policy;

/* A command's own options have lower values. */
enum {
    OPTION_DISABLE = 512,
    OPTION_WERROR,
    OPTION_INCLUDE,
    OPTION_EXCLUDE,
    OPTION_SYSTEM_HEADERS,
    OPTION_BASELINE,
};

/* A command's own options, which end with {0}, followed by those of a policy. */
const struct option *policy_add_options(Arena *arena, const struct option *own);

static inline bool is_policy_option(int option)
{
    return option >= OPTION_DISABLE;
}

/* Takes an option that has just been read. Reports a failure. */
bool policy_take(Policy *policy, Arena *arena, const char *command, int option);

#endif
