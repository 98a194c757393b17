/* What the user states about a launch, in options or in comments. The rest is inferred. */
#ifndef CLVET_FACTS_H
#define CLVET_FACTS_H

#include "analyzer/support/arena.h"

#define MAX_EXTENT (UINT64_C(1) << 40)

enum {
    MAX_GROUP_ITEMS = 1 << 20,
    MAX_SUB_GROUP_SIZE = 128
};

typedef struct {
    unsigned count; /* of dimensions; 0 if nothing is stated */
    uint64_t value[3];
} Extent;

/* A value for one argument. The lists are persistent, so facts copy by assignment. */
typedef struct Binding {
    const char *name, *value;
    const struct Binding *next; /* stated earlier, and so weaker */
} Binding;

typedef struct {
    Extent global_size, local_size, groups, global_offset;
    uint32_t sub_group_size, lockstep;
    const Binding *arguments;
    const Binding *buffers;     /* sizes in bytes */
    const Binding *assumptions; /* `value` is a C expression; they have no name */
    const Binding *aliases;     /* `value` is "NAME" or "NAME+BYTES" */
} LaunchFacts;

/* States one fact. `key` is a launch option's name without its dashes. */
bool facts_set(LaunchFacts *facts, const char *key, const char *value, Arena *arena,
               GError **error);

/* `weak` with everything that `strong` states laid over it. Assumptions add up. */
LaunchFacts facts_merge(LaunchFacts weak, const LaunchFacts *strong, Arena *arena);

#endif
