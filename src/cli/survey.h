/* Checks each statement of a project, and gathers what a policy lets through into one report. */
#ifndef INLAY_CLI_SURVEY_H
#define INLAY_CLI_SURVEY_H

#include "cli/policy.h"
#include "repair/mending.h"
#include "write/expansion/expansion.h"
#include "write/report/report.h"
#include "clang/project.h"

typedef struct SurveyPlan {
    Project project; /* less its rewriter */
    ExpansionOptions expanding;
    Policy policy;
    bool refines;
    bool writes_baseline;
    bool is_of_one_command; /* so an allowance that hides nothing may serve another */
    bool suggests_edits;    /* with each finding that can be repaired */
    Drafts *drafts;         /* if set, it does that, and receives the files as repaired */
} SurveyPlan;

/* Fills and sorts the report, and gives the exit status that it calls for. False, with the failure
 * reported, if the baseline cannot be read. A plan may be run more than once. */
bool survey_run(Arena *arena, const SurveyPlan *plan, Report *report, int *status);

#endif
