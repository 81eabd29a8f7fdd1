/* Open addressing with linear probing, at most half full. */
#include "base/map.h"

#include "base/bits.h"

enum {
    FIRST_CAPACITY = 16
};

typedef struct MapEntry {
    const char *key;
    uint32_t length;
    uint32_t hash; /* zero in a free entry */
    void *value;
} MapEntry;

static uint32_t hash_of(Text key)
{
    return (uint32_t)text_hash(key) | (uint32_t)1 << 31;
}

static Text key_of(const MapEntry *entry)
{
    return (Text){entry->key, entry->length};
}

static MapEntry *probe(const Map *map, Text key, uint32_t hash)
{
    for (size_t i = (size_t)hash;; i++) {
        MapEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->hash || (entry->hash == hash && text_equal(key_of(entry), key)))
            return entry;
    }
}

void map_reserve(Arena *arena, Map *map, size_t count)
{
    Map old = *map;
    if (count * 2 <= old.capacity)
        return;
    map->capacity = count * 2 < FIRST_CAPACITY ? FIRST_CAPACITY : BIT(bit_length(count * 2 - 1));
    map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].hash)
            *probe(map, key_of(&old.entries[i]), old.entries[i].hash) = old.entries[i];
}

void *map_find(const Map *map, Text key)
{
    return map->count ? probe(map, key, hash_of(key))->value : NULL;
}

void **map_slot(Arena *arena, Map *map, Text key)
{
    if (map->count * 2 >= map->capacity)
        map_reserve(arena, map, map->count + 1);
    uint32_t hash = hash_of(key);
    MapEntry *entry = probe(map, key, hash);
    if (!entry->hash) {
        *entry = (MapEntry){key.start, (uint32_t)key.length, .hash = hash};
        map->count++;
    }
    return &entry->value;
}

bool set_add(Arena *arena, Map *set, Text key)
{
    if (map_find(set, key))
        return false;
    char *copy = text_copy(arena, key);
    *map_slot(arena, set, (Text){copy, key.length}) = copy;
    return true;
}
