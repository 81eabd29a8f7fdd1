/* Cuts a rule's section out of the embedded page. */
#include "write/report/explanation.h"

extern const char rules_page[];

/* Takes what comes before `ending`, or else before the page's last newline, and steps past it. */
static Text take_until(const char **rest, const char *ending)
{
    const char *end = strstr(*rest, ending);
    Text taken = text_between(*rest, end ? end : strrchr(*rest, '\n'));
    *rest += taken.length + (end ? strlen(ending) : 0);
    return taken;
}

Explanation explanation_of(Arena *arena, Rule rule)
{
    const char *rest = rules_page;
    take_until(&rest, format_text(arena, "\n## %s\n\n", rule_name(rule)));
    Explanation explanation;
    explanation.summary = take_until(&rest, "\n\n");
    explanation.detail = take_until(&rest, "\n\n");
    explanation.examples = take_until(&rest, "\n\n## ");
    return explanation;
}
