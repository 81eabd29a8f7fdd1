#include "cli/policy.h"

#include "base/bits.h"
#include "cli/allowances.h"

const struct option *policy_add_options(Arena *arena, const struct option *own)
{
    static const struct option shared[] = {
        {"disable", required_argument, NULL, OPTION_DISABLE},
        {"werror", no_argument, NULL, OPTION_WERROR},
        {"include", required_argument, NULL, OPTION_INCLUDE},
        {"exclude", required_argument, NULL, OPTION_EXCLUDE},
        {"system-headers", no_argument, NULL, OPTION_SYSTEM_HEADERS},
        {"baseline", required_argument, NULL, OPTION_BASELINE},
        {0},
    };
    ARRAY(struct option) all = {0};
    for (; own->name; own++)
        PUSH(arena, &all, *own);
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        PUSH(arena, &all, shared[i]);
    return all.items;
}

static bool disable(Policy *policy, Arena *arena, const char *command, Text names)
{
    do {
        const char *complaint = NULL;
        Rule rule = find_rule(arena, text_split(&names, ','), &complaint);
        if (complaint) {
            cli_usage_error(command, "%s", complaint);
            return false;
        }
        policy->disabled |= BIT(rule);
    } while (names.length);
    return true;
}

bool policy_take(Policy *policy, Arena *arena, const char *command, int option)
{
    if (option == OPTION_INCLUDE)
        PUSH(arena, &policy->included, optarg);
    else if (option == OPTION_EXCLUDE)
        PUSH(arena, &policy->excluded, optarg);
    else if (option == OPTION_BASELINE)
        policy->baseline = optarg;
    policy->shows_system_headers |= option == OPTION_SYSTEM_HEADERS;
    policy->fails_on_warning |= option == OPTION_WERROR;
    return option != OPTION_DISABLE || disable(policy, arena, command, text_of(optarg));
}
