/* A hash table from text to a pointer. All zeros is an empty one. Keys are not copied, and
 * are shorter than 4 GiB. */
#ifndef INLAY_BASE_MAP_H
#define INLAY_BASE_MAP_H

#include "base/text.h"

typedef struct Map {
    struct MapEntry *entries;
    size_t count;
    size_t capacity;
} Map;

/* NULL if the key is absent. */
void *map_find(const Map *map, Text key);

/* Where the key's value is kept, holding NULL if the key is new; valid until the next call. */
void **map_slot(Arena *arena, Map *map, Text key);

/* Makes room for `count` keys in all. */
void map_reserve(Arena *arena, Map *map, size_t count);

/* Adds a copy of `key` to a set. False if it was there. */
bool set_add(Arena *arena, Map *set, Text key);

#endif
