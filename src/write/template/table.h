/* The table of a `.switch`: a row for each case, and columns of numbers. */
#ifndef INLAY_WRITE_TEMPLATE_TABLE_H
#define INLAY_WRITE_TEMPLATE_TABLE_H

#include "base/words.h"
#include "write/template/writer.h"

typedef struct Column {
    const char *name;
    size_t rows;
    uint64_t *cells;
    bool *is_set;
    bool has_default;   /* without one, a cell that is not set may hold anything */
    const Words *names; /* if not NULL, a cell is the number of one of these */
    bool is_read;
} Column;

/* A member that is an array: a value's spread in each row. */
typedef struct SpreadColumn {
    unsigned length;
    uint64_t *entries; /* row after row */
} SpreadColumn;

typedef struct CaseTable {
    Arena *arena;
    size_t rows;
    ARRAY(Column *) columns;
    ARRAY(SpreadColumn) spreads;
    ARRAY(const uint8_t *) images; /* each row's member `bytes` */
    unsigned image_size;           /* zero if there is no such member */
} CaseTable;

Column *table_column(CaseTable *table, const char *name);
void column_set(Column *column, size_t row, uint64_t value);
void column_default(Column *column, uint64_t value);

/* Whether every row has that value. */
bool column_is(const Column *column, uint64_t value);

/* C, of type uint64_t, for the column's cell in `inlay_row`. */
const char *column_cell(const CaseTable *table, Column *column);

/* C for a word: its constant, and each field multiplied by its column of places. */
const char *table_word(CaseTable *table, Column *constant, StencilFields fields,
                       Column *const *places);

/* Adds the name if it is new. */
size_t name_number(Arena *arena, Words *names, const char *name);

/* Declares the columns that were read, and `inlay_row`. */
void write_table(TemplateWriter *writer, const CaseTable *table, const char *index);

void close_initialiser(TemplateWriter *writer);

#endif
