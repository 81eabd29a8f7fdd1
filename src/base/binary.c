/* Reads and writes little-endian integers and LEB128, whatever the host's byte order. */
#include "base/binary.h"

enum {
    LEB_BITS = 7,
    LEB_VALUE = 0x7f,
    LEB_SIGN = 0x40,
    LEB_MORE = 0x80,
};

void store_integer(uint8_t *bytes, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

uint64_t load_integer(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

void buffer_add_integer(Buffer *buffer, uint64_t value, size_t size)
{
    buffer_add_zeros(buffer, size);
    buffer_set_integer(buffer, buffer->bytes.count - size, value, size);
}

void buffer_set_integer(Buffer *buffer, size_t offset, uint64_t value, size_t size)
{
    store_integer((uint8_t *)buffer->bytes.items + offset, value, size);
}

void buffer_add_uleb(Buffer *buffer, uint64_t value)
{
    for (; value > LEB_VALUE; value >>= LEB_BITS)
        buffer_add_integer(buffer, value | LEB_MORE, 1);
    buffer_add_integer(buffer, value, 1);
}

void buffer_add_sleb(Buffer *buffer, int64_t value)
{
    for (; value < -LEB_SIGN || value >= LEB_SIGN; value >>= LEB_BITS)
        buffer_add_integer(buffer, (uint64_t)value | LEB_MORE, 1);
    buffer_add_integer(buffer, (uint64_t)value & LEB_VALUE, 1);
}

void buffer_add_bytes(Buffer *buffer, const void *bytes, size_t size)
{
    if (size)
        buffer_add(buffer, (Text){bytes, size});
}

void buffer_add_zeros(Buffer *buffer, size_t count)
{
    RESERVE(buffer->arena, &buffer->bytes, count + 1);
    memset(buffer->bytes.items + buffer->bytes.count, 0, count);
    buffer->bytes.count += count;
}

size_t buffer_add_string(Buffer *buffer, const char *string)
{
    size_t start = buffer->bytes.count;
    buffer_add_bytes(buffer, string, strlen(string) + 1);
    return start;
}

void buffer_align(Buffer *buffer, size_t alignment)
{
    buffer_add_zeros(buffer, (0 - buffer->bytes.count) & (alignment - 1));
}
