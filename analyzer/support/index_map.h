/* A map from 64-bit keys to indices, for the interpreter's inner loop. GHashTable would need a
 * boxed key and two indirect calls for each shadow-memory access. */
#ifndef CLVET_INDEX_MAP_H
#define CLVET_INDEX_MAP_H

#include "analyzer/support/arena.h"

typedef struct IndexMap IndexMap;

IndexMap *index_map_new(Arena *arena);

/* The index stored under `key`: 0 for a new key. Valid until the next call. */
uint32_t *index_map_slot(IndexMap *map, uint64_t key);

/* Forgets every key in constant time. */
void index_map_clear(IndexMap *map);

static inline uint64_t hash_mix(uint64_t a, uint64_t b)
{
    uint64_t x = (a * 0x9e3779b97f4a7c15U + b + 1) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 31)) * 0x94d049bb133111ebU;
    return x ^ (x >> 29);
}

#endif
