#include "contract/finding.h"

static const struct {
    const char *name;
    Severity severity;
} rules[RULE_COUNT] = {
    [RULE_CLOBBERED_REGISTER] = {"clobbered-register", SEVERITY_ERROR},
    [RULE_CLOBBERED_INPUT] = {"clobbered-input", SEVERITY_ERROR},
    [RULE_CLOBBERED_FLAGS] = {"clobbered-flags", SEVERITY_ERROR},
    [RULE_EARLY_CLOBBER] = {"early-clobber", SEVERITY_ERROR},
    [RULE_UNSET_OUTPUT] = {"unset-output", SEVERITY_ERROR},
    [RULE_UNSET_REGISTER] = {"unset-register", SEVERITY_ERROR},
    [RULE_MEMORY_READ] = {"memory-read", SEVERITY_ERROR},
    [RULE_MEMORY_WRITE] = {"memory-write", SEVERITY_ERROR},
    [RULE_RED_ZONE] = {"red-zone", SEVERITY_ERROR},
    [RULE_UNBALANCED_STACK] = {"unbalanced-stack", SEVERITY_ERROR},
    [RULE_STACK_OPERAND] = {"stack-operand", SEVERITY_ERROR},
    [RULE_MISSING_VOLATILE] = {"missing-volatile", SEVERITY_ERROR},
    [RULE_MISSING_BARRIER] = {"missing-barrier", SEVERITY_WARNING},
    [RULE_DUPLICATE_LABEL] = {"duplicate-label", SEVERITY_ERROR},
    [RULE_UNDECLARED_JUMP] = {"undeclared-jump", SEVERITY_ERROR},
    [RULE_OPERAND_WIDTH] = {"operand-width", SEVERITY_ERROR},
    [RULE_BAD_CONSTRAINT] = {"bad-constraint", SEVERITY_ERROR},
    [RULE_MACHINE_STATE] = {"machine-state", SEVERITY_ERROR},
    [RULE_CALLEE_SAVED] = {"callee-saved", SEVERITY_ERROR},
    [RULE_MISSING_RETURN] = {"missing-return", SEVERITY_ERROR},
    [RULE_MISALIGNED_CALL] = {"misaligned-call", SEVERITY_ERROR},
    [RULE_NOT_ANALYSED] = {"not-analysed", SEVERITY_WARNING},
    [RULE_NEEDLESS_CLOBBER] = {"needless-clobber", SEVERITY_NOTE},
};

const char *rule_name(Rule rule)
{
    return rules[rule].name;
}

const char *severity_name(Severity severity)
{
    static const char *const names[SEVERITY_COUNT] = {"error", "warning", "note"};
    return names[severity];
}

Severity rule_severity(Rule rule)
{
    return rules[rule].severity;
}

Finding finding_copy(Arena *arena, Finding finding)
{
    const char **texts[] = {&finding.subject, &finding.message, &finding.consequence, &finding.fix,
                            &finding.remedy.names};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = *texts[i] ? text_copy(arena, text_of(*texts[i])) : NULL;
    return finding;
}

Severity finding_severity(const Finding *finding)
{
    return finding->is_assumption ? SEVERITY_NOTE : rule_severity(finding->rule);
}

bool has_error_since(const Findings *findings, size_t first)
{
    for (size_t i = first; i < findings->count; i++)
        if (finding_severity(&findings->items[i]) == SEVERITY_ERROR)
            return true;
    return false;
}

Text finding_key(Arena *arena, const Finding *finding, FilePlace place)
{
    return text_of(format_text(arena, "%d %d\n%s\n%u:%u\n%s", finding->rule, finding->is_assumption,
                               place.file ? place.file : "", place.line, place.column,
                               finding->subject ? finding->subject : ""));
}
