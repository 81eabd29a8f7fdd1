/* Finds one repair that is right for every use of a statement. */
#ifndef INLAY_REPAIR_SEARCH_H
#define INLAY_REPAIR_SEARCH_H

#include "repair/spelling.h"

/* What the search needs to know about the project. */
typedef struct Workshop {
    Arena *arena;
    Manuscripts manuscripts;
    Uses statements;     /* all of them */
    Map wanted;          /* the findings to repair, by finding_key */
    Map foreign_symbols; /* of the first `searched_count` statements */
    size_t searched_count;
    bool refines;
    void *context;
    /* NULL, or the rest of a sentence that starts with the file's name. */
    const char *(*why_untouchable)(void *context, const char *file);
} Workshop;

/* What became of one finding that was wanted. */
typedef struct Attempt {
    void *wanted; /* its value in Workshop.wanted */
    bool is_repaired;
    const char *obstacle; /* NULL too if no repair can be known */
} Attempt;

typedef struct Solution {
    Repair repair;
    Edits edits; /* sorted, and not yet laid out */
    ARRAY(Attempt) attempts;
} Solution;

Solution search_repair(Workshop *workshop, const Uses *uses);

#endif
