/* Lets an instruction set's printer write a line of a template. Wherever it is about to print a
 * register, a number or an address, it first offers the place to the blanks. Each of these
 * functions returns whether a blank took it, and false for no Filling. */
#ifndef INLAY_ISA_BLANKS_H
#define INLAY_ISA_BLANKS_H

#include "isa/dialect.h"

typedef struct PlacedBlank {
    size_t offset; /* in the printed text */
    const Blank *blank;
} PlacedBlank;

typedef struct Filling {
    const Isa *isa;
    const Sources *sources;
    const Blank *blanks;
    size_t blank_count;
    const char *keywords; /* the words of an operand that are no part of its number */
    ARRAY(PlacedBlank) insertions;
    const Blank *repeated; /* needs no place, as it only repeats another */
} Filling;

/* The blank that holds this byte of the line; NULL if none does. */
const Blank *blank_at(const Filling *filling, Location location);

bool has_constant_blank(const Filling *filling, const Operand *operand);

bool fill_register(Filling *filling, Register reg, Buffer *text);
bool fill_address(Filling *filling, const Operand *operand, Buffer *text);

/* The operand's immediate, displacement, shift, lane or keyword, as the sum that was written. */
bool fill_number(Filling *filling, const Operand *operand, const char *prefix, Buffer *text);

/* What the operand's index is multiplied by. */
bool fill_scale(Filling *filling, const Operand *operand, Buffer *text);

/* Adds the printed text, escaped and with its blanks, to a template. False, with a diagnostic, if
 * some blank found no place. */
bool filling_finish(const Filling *filling, Text printed, Buffer *template,
                    Diagnostics *diagnostics);

#endif
