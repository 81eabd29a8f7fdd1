/* Puts together the statements of a unit. */
#ifndef INLAY_CLANG_STATEMENTS_H
#define INLAY_CLANG_STATEMENTS_H

#include "clang/attributes.h"
#include "clang/occurrence.h"
#include "clang/survey.h"

typedef struct Harvest {
    ARRAY(Statement) statements;
    Sites dropped;           /* which a second parse, with stand-ins, would read better */
    Occurrences occurrences; /* if a copy is wanted */
} Harvest;

Harvest statements_collect(const Survey *survey);

/* One that has only the triple and the settings of a function with those attributes. */
Statement statement_with_settings(const Unit *unit, const Attributes *attributes);

#endif
