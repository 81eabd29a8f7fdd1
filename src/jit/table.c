/* The table probes linearly and is at most half full. Removing a key closes the gap, so a table
 * through which keys pass for ever neither grows nor slows down. */
#include "table.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 16
};

static size_t home(const JitTable *table, uint64_t key)
{
    return (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (table->capacity - 1);
}

/* The key's entry, or the free one where it would go. */
static size_t probe(const JitTable *table, uint64_t key)
{
    size_t i = home(table, key);
    while (table->entries[i].value && table->entries[i].key != key)
        i = (i + 1) & (table->capacity - 1);
    return i;
}

bool jit_table_reserve(JitTable *table, size_t more)
{
    size_t needed = 2 * (table->count + more);
    if (needed <= table->capacity)
        return true;
    JitTable grown = {.capacity = FIRST_CAPACITY};
    while (grown.capacity < needed)
        grown.capacity *= 2;
    grown.entries = calloc(grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].value)
            jit_table_add(&grown, table->entries[i].key, table->entries[i].value);
    free(table->entries);
    *table = grown;
    return true;
}

void jit_table_add(JitTable *table, uint64_t key, void *value)
{
    table->entries[probe(table, key)] = (JitEntry){key, value};
    table->count++;
}

void *jit_table_find(const JitTable *table, uint64_t key)
{
    return table->count ? table->entries[probe(table, key)].value : NULL;
}

void jit_table_remove(JitTable *table, uint64_t key)
{
    size_t mask = table->capacity - 1;
    size_t gap = probe(table, key);
    for (size_t i = (gap + 1) & mask; table->entries[i].value; i = (i + 1) & mask) {
        size_t from_home = (i - home(table, table->entries[i].key)) & mask;
        if (from_home >= ((i - gap) & mask)) {
            table->entries[gap] = table->entries[i];
            gap = i;
        }
    }
    table->entries[gap].value = NULL;
    table->count--;
}

static bool has_room(JitBytes *bytes, size_t more)
{
    if (more <= bytes->capacity - bytes->size)
        return true;
    bool is_too_much = more > SIZE_MAX / 4 || bytes->size > SIZE_MAX / 4;
    size_t capacity = 2 * (bytes->size + more);
    char *data = is_too_much ? NULL : realloc(bytes->data, capacity);
    if (!data) {
        bytes->has_failed = true;
        return false;
    }
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
}

void jit_append(JitBytes *bytes, const void *data, size_t size)
{
    if (!size || !has_room(bytes, size))
        return;
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
}

void jit_print(JitBytes *bytes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (!has_room(bytes, length + 1))
        return;
    va_start(arguments, format);
    vsnprintf(bytes->data + bytes->size, length + 1, format, arguments);
    va_end(arguments);
    bytes->size += length;
}
