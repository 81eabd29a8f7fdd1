/* Fills in a template as the compiler would, with each operand's witness. */
#ifndef INLAY_READ_GNU_TEMPLATE_H
#define INLAY_READ_GNU_TEMPLATE_H

#include "read/gnu.h"

/* Also lists the block's references. NULL, with a diagnostic, if the compiler would refuse. */
const Passage *gnu_expand_template(const GnuReading *reading, Block *block,
                                   Diagnostics *diagnostics);

#endif
