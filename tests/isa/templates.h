/* Lines of assembly with holes in place of their registers and numbers, and values to fill them. */
#ifndef INLAY_TESTS_ISA_TEMPLATES_H
#define INLAY_TESTS_ISA_TEMPLATES_H

#include "samples.h"

#include "isa/stencil.h"

typedef enum GapKind {
    GAP_REGISTER,
    GAP_INTEGER,
    GAP_FLOAT, /* its value is the bits of a double */
} GapKind;

enum {
    MOST_GAPS = 10
};

/* A register or a number of the line. */
typedef struct Gap {
    GapKind kind;
    Text text;
    int64_t value;
    const Picker *picker;
    bool is_summand;     /* its sign is also the operator before it */
    const char *refusal; /* why it cannot be a hole; NULL if it is one */
    size_t column;       /* where holed_text put it */
} Gap;

typedef struct HoledLine {
    const Subject *subject;
    const char *text;
    Text target; /* of a branch, which becomes the line's own address */
    Gap gaps[MOST_GAPS];
    size_t gap_count;
} HoledLine;

/* False if the line does not assemble. */
bool find_gaps(Arena *arena, const Subject *subject, const char *text, HoledLine *line);

/* Adds it as a line of a template, whose holes are `v[0]` and so on, after the label `here`. */
void holed_text(HoledLine *line, Buffer *text);

/* The same with values in the holes. NULL if one is the number of no register. */
const char *filled_text(Arena *arena, const HoledLine *line, const int64_t *values);

/* The line's own values, with some changed. */
void vary_gaps(const HoledLine *line, uint64_t *seed, int64_t *values);

#endif
