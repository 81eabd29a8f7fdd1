/* What the commands share. A command gets its own arguments, with its name in argv[0], and returns
 * the exit status. main answers --help for it, and checks standard output afterwards. */
#ifndef INLAY_CLI_CLI_H
#define INLAY_CLI_CLI_H

#include "read/scope/preprocessor.h"
#include "clang/project.h"

#include <getopt.h>

enum {
    STATUS_CLEAN = 0,
    STATUS_MISTAKE = 1, /* an error-level finding, or a mistake in the input */
    STATUS_FAILURE = 2, /* inlay could not do its job */
};

static inline int status_after(int status, Failure failure)
{
    return failure == FAILURE_OF_TOOL || status == STATUS_FAILURE ? STATUS_FAILURE : STATUS_MISTAKE;
}

int build_command(Arena *arena, int argc, char **argv);
int cc_command(Arena *arena, int argc, char **argv);
int check_command(Arena *arena, int argc, char **argv);
int encode_command(Arena *arena, int argc, char **argv);
int expand_command(Arena *arena, int argc, char **argv);
int explain_command(Arena *arena, int argc, char **argv);
int translate_command(Arena *arena, int argc, char **argv);

/* Both print "inlay: error: ..." and return STATUS_FAILURE. The second points to the help of
 * `command`, or to the general help if that is NULL. */
int cli_failure(const char *format, ...) PRINTF_LIKE(1);
int cli_usage_error(const char *command, const char *format, ...) PRINTF_LIKE(2);

enum {
    OPTIONS_END = -1,
    OPTION_REFUSED = '?',
};

/* getopt_long, except that a bad option is reported as a usage error, with the nearest name. Give
 * an option that has no letter a value above 255. */
int cli_next_option(Arena *arena, int argc, char **argv, const char *letters,
                    const struct option *options);

/* Finds the flags that follow `--`, and returns how many arguments come before that. */
int cli_take_flags(int argc, char **argv, char *const **flags, size_t *count);

/* Whether exactly one argument follows the options. Reports a failure. */
bool cli_has_one_file(int argc, char **argv);

/* target_find for the value of --target, which is NULL if absent. Reports a failure. */
bool cli_find_target(Arena *arena, const char *name, Target *target);

/* Whether the value of --targets, which is NULL if absent, is valid. Reports a failure. */
bool cli_check_targets(Arena *arena, const char *command, const char *required);

#endif
