/* Finds the parts of a unit that hold asm statements, and the statements that Clang has dropped. */
#ifndef INLAY_CLANG_SURVEY_H
#define INLAY_CLANG_SURVEY_H

#include "clang/site.h"

/* A function, a variable whose initializer holds code, or file-scope asm. */
typedef struct Body {
    CXCursor cursor;
    bool is_file_scope;
    bool is_pattern; /* in a template, as opposed to an instantiation */
    bool has_error;
    bool has_other_error; /* than the rejection of an asm statement */
    size_t spelled_count; /* of statements, if it has an error */
} Body;

typedef struct Survey {
    Unit *unit;
    ARRAY(Body) bodies;
    Sites troubled; /* all the sites in bodies that have errors */
} Survey;

Survey survey_unit(Unit *unit);

#endif
