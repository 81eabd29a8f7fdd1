/* inlay explain: prints what the manual says of one rule, or lists the rules. */

#include "cli/allowances.h"
#include "cli/cli.h"
#include "write/report/explanation.h"

#include <stdio.h>

static int list_rules(Arena *arena)
{
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        printf("%-19s %-8s %.*s\n", rule_name(rule), severity_name(rule_severity(rule)),
               TEXT_ARGUMENTS(explanation_of(arena, rule).summary));
    return STATUS_CLEAN;
}

/* Code is indented, in place of Markdown's fences. */
static void print_examples(Text rest)
{
    bool is_code = false;
    while (rest.length) {
        Text line = text_split(&rest, '\n');
        if (text_strip_prefix(&line, "```"))
            is_code = !is_code;
        else
            printf("%s%.*s\n", is_code && line.length ? "    " : "", TEXT_ARGUMENTS(line));
    }
}

static int explain_rule(Arena *arena, Rule rule)
{
    Explanation explanation = explanation_of(arena, rule);
    printf("%s (%s)\n\n%.*s\n\n%.*s\n\n", rule_name(rule), severity_name(rule_severity(rule)),
           TEXT_ARGUMENTS(explanation.summary), TEXT_ARGUMENTS(explanation.detail));
    print_examples(explanation.examples);
    return STATUS_CLEAN;
}

int explain_command(Arena *arena, int argc, char **argv)
{
    static const struct option no_options[] = {{0}};
    if (cli_next_option(arena, argc, argv, "", no_options) != OPTIONS_END)
        return STATUS_FAILURE;
    if (optind == argc)
        return list_rules(arena);
    if (optind + 1 < argc)
        return cli_usage_error("explain", "name one rule at a time");
    const char *complaint;
    Rule rule = find_rule(arena, text_of(argv[optind]), &complaint);
    return rule == RULE_COUNT ? cli_usage_error("explain", "%s", complaint)
                              : explain_rule(arena, rule);
}
