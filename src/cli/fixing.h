/* `inlay check --fix` and `--diff`. Each gives the report of what is left, as survey_run does. */
#ifndef INLAY_CLI_FIXING_H
#define INLAY_CLI_FIXING_H

#include "cli/survey.h"

bool fix_files(Arena *arena, SurveyPlan plan, Report *report, int *status);

/* Prints the diff on standard output. The status is that of the files as they are. */
bool print_fixes(Arena *arena, SurveyPlan plan, Report *report, int *status);

#endif
