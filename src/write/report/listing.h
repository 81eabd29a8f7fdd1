/* Prints an assembly as a listing: the offset, the bytes and the source of each entry, with its
 * effects below it if it has them. */
#ifndef INLAY_WRITE_REPORT_LISTING_H
#define INLAY_WRITE_REPORT_LISTING_H

#include <inlay/assemble.h>
#include <stdio.h>

void listing_print(FILE *out, const inlay_assembly *assembly);

#endif
