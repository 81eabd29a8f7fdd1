/* Constant expressions, in C, for the sizes of an arm's values. */
#ifndef INLAY_WRITE_PORTABLE_SIZES_H
#define INLAY_WRITE_PORTABLE_SIZES_H

#include "write/portable/writer.h"

/* Whether the statement asks for the size of a value's type. A scalable vector's has none. */
bool has_size(const Portable *portable, const Binding *binding);

const char *size_name(const GnuWriter *writer, const Binding *binding);

/* What a value brings to a width; and the same, raised to the least size of its register file. */
const char *member_size(const GnuWriter *writer, const Binding *binding);
const char *raised_size(const GnuWriter *writer, const Binding *binding);

/* One of `by_rank`, chosen by the size of the widest output, or of the narrowest. */
const char *by_output_size(const GnuWriter *writer, const uint8_t *by_rank, bool takes_widest);

/* The first member whose own size is the width's; NULL if the widest member's is. */
const Binding *setter_of(const Portable *portable, const Width *width);

#endif
