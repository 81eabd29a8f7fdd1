/* What the parts of the template writer share. template.c writes runs of stencils, checks.c the
 * tests of their values, and switch.c templates that are indexed as data. */
#ifndef INLAY_WRITE_TEMPLATE_WRITER_H
#define INLAY_WRITE_TEMPLATE_WRITER_H

#include "write/template/template.h"

enum {
    WORD_BYTES = 8,
    WORD_BITS = 64,
};

typedef struct TemplateWriter {
    Arena *arena;
    CodeWriter out;
    unsigned sites;
} TemplateWriter;

/* template.c */
void write_derived(TemplateWriter *writer, const Derived *derived);

/* spelling.c */

/* An initialiser for an inlay_jit_site, and a declaration that returns the site's address. */
const char *site_initialiser(Arena *arena, const char *what);
const char *write_site(TemplateWriter *writer, Location origin, const char *what);

/* C for a number, of a type that holds it. */
const char *unsigned_literal(Arena *arena, uint64_t value);
const char *signed_literal(Arena *arena, int64_t value);

/* C for a field's bits, at the low end of a uint64_t. */
const char *field_bits(Arena *arena, const StencilField *field);

/* The bits of a field from `first` up to `end`, which count from the same place as its `to`. It
 * has a count of zero if there are none. */
StencilField field_between(StencilField field, unsigned first, unsigned end);

const char *link_kind(Arena *arena, const Chunk *chunk);

/* spreads.c */

typedef ARRAY(StencilField) StencilFields;

/* How many entries a value's spread has among the fields of one word; zero if it needs none. */
unsigned spread_length(StencilFields fields, const char *value);

/* Adds a field to the entries, multiplied by `place`. */
void spread_add(uint64_t *entries, unsigned length, const StencilField *field, uint64_t place);

/* The width of the unsigned type that holds the entries, and C for them. */
unsigned spread_bits(const uint64_t *entries, size_t count);
const char *spread_initialiser(Arena *arena, const uint64_t *entries, unsigned length);

bool is_first_of_its_value(StencilFields fields, size_t position);

/* Declares a value's spread, and returns the C that reads it. */
const char *write_spread(TemplateWriter *writer, StencilFields fields, const char *value);

/* checks.c */

/* Whether a mask can test the limit's range and its low bits at once, and that mask. */
bool limit_mask(const Limit *limit, uint64_t *mask);

/* Has `inlay_wrong` become nonzero if a value will not do. */
void write_tests(TemplateWriter *writer, const Stencil *stencil);

/* Finds the value that will not do, and reports it. */
void write_complaints(TemplateWriter *writer, const Stencil *stencil);

/* switch.c: after the step's values. */
void write_switch(TemplateWriter *writer, const TemplateStep *step);

#endif
