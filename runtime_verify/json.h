/* JSON that lives in an arena. */
#ifndef CLVET_JSON_H
#define CLVET_JSON_H

#include "analyzer/support/arena.h"

#include <jansson.h>

static inline void arena_json_release(void *json)
{
    json_decref(json);
}

/* Hands a reference to the arena. */
static inline json_t *arena_json(Arena *arena, json_t *json)
{
    return arena_adopt(arena, json, arena_json_release);
}

#endif
