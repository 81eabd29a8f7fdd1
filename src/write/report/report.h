/* The result of checking a project, and its printed forms. */
#ifndef INLAY_WRITE_REPORT_REPORT_H
#define INLAY_WRITE_REPORT_REPORT_H

#include "base/edits.h"
#include "base/map.h"
#include "contract/finding.h"

#include <stdio.h>

typedef struct PlacedFinding {
    Finding finding;
    FilePlace place;
    FilePlace use; /* one place that uses the macro it is in; no file if there is none */
    Edits edits;   /* sorted; they repair it, together with the other findings of its statement */
    const char *obstacle; /* why --fix left it, or NULL */
} PlacedFinding;

/* A file, or a database, that could not be checked in full. */
typedef struct Trouble {
    FilePlace place;
    const char *message;
} Trouble;

/* Why a finding is not shown. */
typedef enum Hiding {
    HIDDEN_IN_SYSTEM_HEADER,
    HIDDEN_BY_PATH,
    HIDDEN_BY_COMMENT,
    HIDDEN_BY_RULE,
    HIDDEN_BY_BASELINE,
    HIDING_COUNT,
} Hiding;

/* Start one as `Report report = {.arena = arena}`. */
typedef struct Report {
    Arena *arena;
    size_t files;
    size_t statements;
    size_t analysed;
    size_t without_contract;
    size_t trusted; /* of those analysed, how many call a routine with a convention of its own */
    size_t assumptions; /* notes of what is assumed, whether or not they are among the findings */
    size_t by_severity[SEVERITY_COUNT];
    ARRAY(PlacedFinding) findings;
    ARRAY(Trouble) troubles;
    ARRAY(Trouble) warnings; /* that belong to no rule */
    size_t hidden[HIDING_COUNT];
    size_t stale; /* findings of the baseline that are gone from the files that were checked */
    /* Neither those that --fix has repaired nor those that --diff would are among the findings. */
    size_t repaired;
    size_t repairable;
    bool was_repairing;
    bool fails_on_warning;
    bool lists_assumptions;
    Map seen;
    Map seen_hidden;
} Report;

/* These copy what they are given. A finding is kept once for each rule, place and subject.
 * An assumption is only counted, unless the report lists those. */
void report_add_finding(Report *report, const PlacedFinding *placed);
void report_add_trouble(Report *report, FilePlace place, const char *message);
void report_add_warning(Report *report, FilePlace place, const char *message);

/* Counts a finding that is not to be shown, once as above. */
void report_hide_finding(Report *report, const PlacedFinding *placed, Hiding hiding);

/* Whether it holds an error, or a warning that counts as one. */
bool report_fails(const Report *report);

/* Puts the findings in order of place. */
void report_sort(Report *report);

/* `line` is the one that holds its place. */
void report_print_finding(Arena *arena, const PlacedFinding *placed, Text line, FILE *out);

void report_print_text(const Report *report, FILE *out);
void report_print_troubles(const Report *report, FILE *out);
void report_print_summary(const Report *report, FILE *out);

/* False if memory ran out. */
bool report_print_json(const Report *report, FILE *out);
bool report_print_sarif(const Report *report, FILE *out);

#endif
