/* The two containers of the run-time library: a hash table from numbers to pointers, and a growing
 * run of bytes. Both are empty when zeroed, and say when there is no memory. */
#ifndef INLAY_JIT_TABLE_H
#define INLAY_JIT_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct JitEntry {
    uint64_t key;
    void *value; /* NULL in a free entry */
} JitEntry;

typedef struct JitTable {
    JitEntry *entries;
    size_t capacity;
    size_t count;
} JitTable;

/* Makes room for so many more keys. */
bool jit_table_reserve(JitTable *table, size_t more);

/* The key is new, and has room. */
void jit_table_add(JitTable *table, uint64_t key, void *value);

void *jit_table_find(const JitTable *table, uint64_t key);

/* The key is there. */
void jit_table_remove(JitTable *table, uint64_t key);

typedef struct JitBytes {
    char *data;
    size_t size;
    size_t capacity;
    bool has_failed; /* something was left out for want of memory */
} JitBytes;

void jit_append(JitBytes *bytes, const void *data, size_t size);

/* Keeps a zero after the text. */
__attribute__((format(printf, 2, 3))) void jit_print(JitBytes *bytes, const char *format, ...);

static inline void jit_clear(JitBytes *bytes)
{
    bytes->size = 0;
    bytes->has_failed = false;
}

static inline uint64_t jit_round_up(uint64_t value, uint64_t power_of_two)
{
    return (value + power_of_two - 1) & -power_of_two;
}

#endif
