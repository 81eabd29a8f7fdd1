/* The rules, and what each reports. */
#ifndef INLAY_CONTRACT_FINDING_H
#define INLAY_CONTRACT_FINDING_H

#include "base/source.h"

typedef enum Rule {
    RULE_CLOBBERED_REGISTER,
    RULE_CLOBBERED_INPUT,
    RULE_CLOBBERED_FLAGS,
    RULE_EARLY_CLOBBER,
    RULE_UNSET_OUTPUT,
    RULE_UNSET_REGISTER,
    RULE_MEMORY_READ,
    RULE_MEMORY_WRITE,
    RULE_RED_ZONE,
    RULE_UNBALANCED_STACK,
    RULE_STACK_OPERAND,
    RULE_MISSING_VOLATILE,
    RULE_MISSING_BARRIER,
    RULE_DUPLICATE_LABEL,
    RULE_UNDECLARED_JUMP,
    RULE_OPERAND_WIDTH,
    RULE_BAD_CONSTRAINT,
    RULE_MACHINE_STATE,
    RULE_CALLEE_SAVED,
    RULE_MISSING_RETURN,
    RULE_MISALIGNED_CALL,
    RULE_NOT_ANALYSED,
    RULE_NEEDLESS_CLOBBER,
    RULE_COUNT,
} Rule;

typedef enum Severity {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
    SEVERITY_NOTE,
    SEVERITY_COUNT,
} Severity;

/* The changes to a contract that can answer a finding. */
typedef enum RemedyKind {
    REMEDY_NONE, /* only the author knows what was meant */
    REMEDY_CLOBBER,
    REMEDY_DROP_CLOBBER,
    REMEDY_VOLATILE,
    REMEDY_EARLY,
    REMEDY_OLD_VALUE, /* an output starts with what its variable held */
    REMEDY_ZEROS,     /* or with zeros, for the part that is not written */
    REMEDY_WRITABLE,  /* an input becomes an output too */
    REMEDY_WIDEN,
    REMEDY_NARROW,
    REMEDY_LOCAL_LABEL,
    REMEDY_RED_ZONE,
} RemedyKind;

typedef struct Remedy {
    RemedyKind kind;
    uint64_t operands; /* a set: those that the finding is about */
    const char *names; /* of clobbers, with blanks between, or of a label */
    unsigned size;     /* to widen to */
} Remedy;

typedef struct Finding {
    Rule rule;

    /* What to point at: a token of the template; else an operand's constraint, by its number plus
     * one; else the statement. */
    Span span;
    uint16_t operand;
    /* Tells findings of one rule at one place apart, whatever the operands' types; may be NULL. */
    const char *subject;
    const char *message;
    const char *consequence; /* what goes wrong; may be NULL */
    const char *fix;         /* may be NULL */
    Remedy remedy;
    /* The fault is real only for inputs that correct code rules out, and the message says what is
     * assumed. Whatever its rule, it is a note. */
    bool is_assumption;
} Finding;

typedef ARRAY(Finding) Findings;

const char *rule_name(Rule rule);
const char *severity_name(Severity severity);
Severity rule_severity(Rule rule);
Severity finding_severity(const Finding *finding);

/* Equal for findings that are one to the user, though several statements may have given them. */
Text finding_key(Arena *arena, const Finding *finding, FilePlace place);

/* With texts of its own. */
Finding finding_copy(Arena *arena, Finding finding);

bool has_error_since(const Findings *findings, size_t first);

#endif
