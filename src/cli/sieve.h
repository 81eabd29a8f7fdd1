/* Decides which findings a check shows: by rule, by path and by the comments beside them. */
#ifndef INLAY_CLI_SIEVE_H
#define INLAY_CLI_SIEVE_H

#include "cli/allowances.h"
#include "cli/policy.h"
#include "clang/statement.h"

typedef struct Sieve {
    const Policy *policy;
    Allowances allowances; /* its report takes the findings */
    Words covered;         /* files that were checked, and whose findings would be shown */
    Map is_covered;
} Sieve;

/* Whether --include or --exclude leaves a file out. */
bool sieve_is_filtered(const Sieve *sieve, Arena *arena, const char *file);

/* Call this for each file that is parsed. */
void sieve_note_file(Sieve *sieve, Arena *scratch, const char *file);

/* Call this for each statement that is checked or dead, whether or not it has findings. */
void sieve_note_statement(Sieve *sieve, Arena *scratch, const Statement *statement);

/* Adds a finding to the report, or counts it as hidden. */
void sieve_add(Sieve *sieve, Arena *scratch, const Statement *statement,
               const PlacedFinding *placed);

/* Adds a warning that belongs to no rule, unless its path is filtered out. */
void sieve_warn(Sieve *sieve, Arena *scratch, FilePlace place, const char *message);

#endif
