/* Numbers as binary files hold them. Every integer is little-endian. */
#ifndef INLAY_BASE_BINARY_H
#define INLAY_BASE_BINARY_H

#include "base/text.h"

/* `size` is at most eight. */
void store_integer(uint8_t *bytes, uint64_t value, size_t size);
void buffer_add_integer(Buffer *buffer, uint64_t value, size_t size);
void buffer_set_integer(Buffer *buffer, size_t offset, uint64_t value, size_t size);
uint64_t load_integer(const uint8_t *bytes, size_t size);

void buffer_add_uleb(Buffer *buffer, uint64_t value);
void buffer_add_sleb(Buffer *buffer, int64_t value);

void buffer_add_bytes(Buffer *buffer, const void *bytes, size_t size);
void buffer_add_zeros(Buffer *buffer, size_t count);

/* Adds a string and its terminator, and returns where it starts. */
size_t buffer_add_string(Buffer *buffer, const char *string);

/* Adds zeros up to a multiple of `alignment`, a power of two. */
void buffer_align(Buffer *buffer, size_t alignment);

#endif
