/* Open addressing with linear probing. An entry is live when it bears the current generation. */
#include "analyzer/support/index_map.h"

typedef struct {
    uint64_t key;
    uint32_t index, generation;
} Entry;

struct IndexMap {
    Entry *entries;
    uint32_t capacity, count, generation;
};

static void destroy(void *map)
{
    g_free(((IndexMap *)map)->entries);
}

IndexMap *index_map_new(Arena *arena)
{
    IndexMap *map = ARENA_NEW(arena, IndexMap, 1);
    *map = (IndexMap){.entries = g_new0(Entry, 64), .capacity = 64, .generation = 1};
    return arena_adopt(arena, map, destroy);
}

static Entry *probe(const IndexMap *map, uint64_t key)
{
    const uint32_t mask = map->capacity - 1;
    const uint64_t run = key / 4; /* keys in a row share a cache line */
    uint32_t at =
        (uint32_t)((((run ^ (run >> 29)) * 0x9e3779b97f4a7c15U) >> 36) * 4 + key % 4) & mask;
    while (map->entries[at].generation == map->generation && map->entries[at].key != key)
        at = (at + 1) & mask;
    return &map->entries[at];
}

static void grow(IndexMap *map)
{
    Entry *old = map->entries;
    const uint32_t old_capacity = map->capacity;
    map->capacity *= 2;
    map->entries = g_new0(Entry, map->capacity);
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i].generation == map->generation)
            *probe(map, old[i].key) = old[i];
    g_free(old);
}

uint32_t *index_map_slot(IndexMap *map, uint64_t key)
{
    if (map->count * 2 >= map->capacity)
        grow(map);
    Entry *entry = probe(map, key);
    if (entry->generation != map->generation) {
        *entry = (Entry){.key = key, .generation = map->generation};
        map->count++;
    }
    return &entry->index;
}

void index_map_clear(IndexMap *map)
{
    map->generation++;
    map->count = 0;
}
