/* The repairs of a whole project, from its findings to new texts for its files. Nothing here writes
 * to a file. */
#ifndef INLAY_REPAIR_MENDING_H
#define INLAY_REPAIR_MENDING_H

#include "repair/search.h"
#include "clang/project.h"

/* The uses that share the text of one contract, and its repair. */
typedef struct Patient {
    Uses uses;
    bool has_findings;
    Solution solution;
    Edits laid_out;         /* the solution's, once they have been asked for */
    const char *withdrawal; /* why the solution is not used after all, or NULL */
} Patient;

typedef struct Mending {
    Workshop workshop; /* to be filled in by the caller, less the statements and what is wanted */
    Map by_contract;
    ARRAY(Patient *) patients;
    Map failures; /* that the project has without any repair */
} Mending;

typedef struct Draft {
    const Manuscript *file;
    Edits edits;
    Text text;
} Draft;

typedef ARRAY(Draft) Drafts;

/* The statement must last as long as the arena. */
void mending_add_statement(Mending *mending, const Statement *statement, bool has_findings);
void mending_add_failure(Mending *mending, FilePlace place, const char *message);

/* Asks for a finding to be repaired. */
void mending_want(Mending *mending, const Finding *finding, FilePlace place);

void mending_plan(Mending *mending);

/* Parses the project as the repairs would leave it, and withdraws each that does not give the
 * statement that was planned, or that breaks something else. */
void mending_confirm(Mending *mending, const Project *project);

/* The edits that repair a finding that was wanted. `obstacle` receives why there are none, or NULL.
 */
Edits mending_edits_for(Mending *mending, const Finding *finding, FilePlace place,
                        const char **obstacle);

/* Each file that changes, in order of name. */
Drafts mending_drafts(Mending *mending);

static inline bool is_treated(const Patient *patient)
{
    return patient->solution.edits.count && !patient->withdrawal;
}

#endif
