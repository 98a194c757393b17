/* A hash table of words, with linear probing. */
#include "runtime_verify/capture/layer.h"

#include <stdlib.h>
#include <string.h>

static Slot *find(const Table *table, uint64_t key)
{
    size_t at = hash_word(0, key) & (table->capacity - 1);
    while (table->slots[at].value && table->slots[at].key != key)
        at = (at + 1) & (table->capacity - 1);
    return &table->slots[at];
}

uint64_t table_get(const Table *table, uint64_t key)
{
    return table->capacity ? find(table, key)->value : 0;
}

static bool grow(Table *table)
{
    Table larger = {NULL, table->capacity ? 2 * table->capacity : 64, table->count};
    larger.slots = record_alloc(larger.capacity, sizeof(Slot));
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].value)
            *find(&larger, table->slots[i].key) = table->slots[i];
    free(table->slots);
    *table = larger;
    return true;
}

void table_set(Table *table, uint64_t key, uint64_t value)
{
    if (2 * table->count >= table->capacity && !grow(table))
        return;
    Slot *slot = find(table, key);
    table->count += (value != 0) - (slot->value != 0);
    *slot = (Slot){key, value};
    /* A gap would hide the keys that had to probe past it. */
    for (size_t at = (size_t)(slot - table->slots); !value;) {
        at = (at + 1) & (table->capacity - 1);
        const Slot moved = table->slots[at];
        if (!moved.value)
            break;
        table->slots[at].value = 0;
        *find(table, moved.key) = moved;
    }
}

uint64_t hash_bytes(uint64_t hash, const void *data, size_t size)
{
    const uint8_t *bytes = data;
    uint64_t word = 0;
    size_t done = 0;
    for (; done + sizeof word <= size; done += sizeof word) {
        memcpy(&word, bytes + done, sizeof word);
        hash = hash_word(hash, word);
    }
    for (word = size; done < size; done++)
        word = word << 8 | bytes[done];
    return hash_word(hash, word);
}
