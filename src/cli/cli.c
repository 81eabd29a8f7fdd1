#include "cli/cli.h"

#include "base/spelling.h"
#include "write/expansion/expansion.h"
#include "write/report/excerpt.h"

#include <limits.h>
#include <stdio.h>

__attribute__((format(printf, 1, 0))) static void print_error(const char *format, va_list arguments)
{
    /* There may be no memory left. A message may quote two paths. */
    char message[3 * PATH_MAX];
    vsnprintf(message, sizeof message, format, arguments);
    fputs("inlay: error: ", stderr);
    excerpt_print_text(stderr, text_of(message));
    fputc('\n', stderr);
}

int cli_failure(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    return STATUS_FAILURE;
}

int cli_usage_error(const char *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try 'inlay %s%s--help'.\n", command ? command : "", command ? " " : "");
    return STATUS_FAILURE;
}

static void refuse_long_option(Arena *arena, const char *command, Text written,
                               const struct option *options)
{
    Suggestion suggestion = {.written = text_split(&written, '=')};
    for (const struct option *option = options; option->name; option++) {
        if (option->val == optopt) {
            cli_usage_error(command, "'--%s' takes no value", option->name);
            return;
        }
        suggestion_offer(&suggestion, format_text(arena, "--%s", option->name));
    }
    cli_usage_error(command, "unknown option '%.*s'%s", TEXT_ARGUMENTS(suggestion.written),
                    suggestion_phrase(arena, &suggestion));
}

int cli_next_option(Arena *arena, int argc, char **argv, const char *letters,
                    const struct option *options)
{
    /* The colon, which comes after a choice of ordering, keeps getopt from printing. */
    int ordering = *letters == '+' || *letters == '-';
    const char *quiet = format_text(arena, "%.*s:%s", ordering, letters, letters + ordering);
    int option = getopt_long(argc, argv, quiet, options, NULL);
    if (option == ':')
        cli_usage_error(argv[0], "'%s' needs a value", argv[optind - 1]);
    else if (option != OPTION_REFUSED)
        return option;
    else if (optopt && optopt <= UCHAR_MAX)
        cli_usage_error(argv[0], "unknown option '-%c'", optopt);
    else
        refuse_long_option(arena, argv[0], text_of(argv[optind - 1]), options);
    return OPTION_REFUSED;
}

bool cli_find_target(Arena *arena, const char *name, Target *target)
{
    if (target_find(arena, name, target))
        return true;
    cli_failure("%s", target_complaint(arena, name));
    return false;
}

bool cli_check_targets(Arena *arena, const char *command, const char *required)
{
    const char *complaint = required ? required_targets_complaint(arena, required) : NULL;
    if (complaint)
        cli_usage_error(command, "--targets: %s", complaint);
    return !complaint;
}

bool cli_has_one_file(int argc, char **argv)
{
    if (optind == argc)
        cli_usage_error(argv[0], "no file was given");
    else if (argc - optind > 1)
        cli_usage_error(argv[0], "only one file can be given, and '%s' is a second",
                        argv[optind + 1]);
    return argc - optind == 1;
}

int cli_take_flags(int argc, char **argv, char *const **flags, size_t *count)
{
    int own_count = 1;
    while (own_count < argc && strcmp(argv[own_count], "--") != 0)
        own_count++;
    *flags = argv + own_count + (own_count < argc);
    *count = (size_t)(argv + argc - *flags);
    return own_count;
}
