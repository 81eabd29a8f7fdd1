/* The comments that accept a finding where it stands: `inlay: allow(RULE, ...)`. */
#ifndef INLAY_CLI_ALLOWANCES_H
#define INLAY_CLI_ALLOWANCES_H

#include "write/report/report.h"

/* Start one as `Allowances allowances = {.report = report}`. Faulty comments become warnings. */
typedef struct Allowances {
    Report *report;
    Map by_file;
    ARRAY(struct CommentedFile *) files;
} Allowances;

/* The rule of this name; or RULE_COUNT, with a complaint that offers the nearest. */
Rule find_rule(Arena *arena, Text name, const char **complaint);

/* Notes that a statement was checked. The place has no line if only its file is known. */
void allowances_note_statement(Allowances *allowances, FilePlace place);

/* Whether a comment allows the rule on that line. If so, it counts as used. */
bool allowances_use(Allowances *allowances, FilePlace place, Rule rule);

/* Passes over those of `idle`, a set of rules that were not applied. */
void allowances_report_unused(Allowances *allowances, uint64_t idle);

#endif
