/* A `.switch` on its way to C. cases.c fills in its table, and switch.c writes
 * the code that reads a row. */
#ifndef INLAY_WRITE_TEMPLATE_SWITCH_H
#define INLAY_WRITE_TEMPLATE_SWITCH_H

#include "base/map.h"
#include "write/template/table.h"

/* A case's chunks, joined. */
typedef struct Image {
    uint8_t bytes[UINT8_MAX + WORD_BYTES];
    unsigned size;
    ARRAY(struct PlacedChunk) chunks;
} Image;

typedef struct PlacedChunk {
    const Chunk *chunk;
    unsigned offset;
} PlacedChunk;

/* The columns of a limit, of a window and of a link. Every other action has one. */
enum {
    LIMIT_LEAST,
    LIMIT_MASK,
    LIMIT_WIDTH,
    LIMIT_ZEROS,
    LIMIT_REFUSED
};

enum {
    WINDOW_OFFSET,
    WINDOW_BYTES
};

enum {
    LINK_COUNT,
    LINK_OFFSET,
    LINK_KIND,
    LINK_ADDEND,
    LINK_TARGET,
    LINK_SITE,
    MOST_COLUMNS
};

/* Something that the code does for every case, and that only some need. */
typedef struct Action {
    const char *value;
    StencilField field;
    unsigned window;
    Column *columns[MOST_COLUMNS];
} Action;

typedef struct Actions {
    Map by_key;
    ARRAY(Action *) all;
} Actions;

typedef struct Switch {
    TemplateWriter *writer;
    Arena *arena;
    const TemplateStep *step;
    CaseTable table;
    Image *images;
    unsigned longest;
    Map names; /* of derived values: the one that stands for all with its expression */
    Actions limits, demands, windows, bit_fields, whole_fields, links;
    ARRAY(const Hole *) labels;
    Words targets;
    Words kinds;
} Switch;

/* Writes the derived values, lists the actions, and returns the column of sizes. */
Column *fill_case_table(Switch *choice);

/* Derived values that are alike share a name; this gives an expression those names. */
const char *with_shared_names(const Switch *choice, const char *expression);

#endif
