/* Fills in a template as the compiler would, with each operand's witness. */
#ifndef INLAY_READ_GNU_TEMPLATE_H
#define INLAY_READ_GNU_TEMPLATE_H

#include "read/gnu/gnu.h"

/* Also lists the block's references. NULL, with a diagnostic, if the compiler would refuse. */
const Passage *gnu_expand_template(const GnuReading *reading, Block *block,
                                   Diagnostics *diagnostics);

/* Operands are numbered in order, then each "+" output again as an input, then the labels. This
 * gives an index into the operands followed by the labels, or SIZE_MAX. */
size_t gnu_find_numbered(const Statement *statement, size_t number);

/* How many numbers come before those of the labels. */
size_t gnu_operand_total(const Statement *statement);

#endif
