/* What the user states about a launch, in options or in comments. The rest is inferred. */
#ifndef CLVET_FACTS_H
#define CLVET_FACTS_H

#include "analyzer/source/expression.h"

#define MAX_EXTENT (UINT64_C(1) << 40)

enum {
    MAX_GROUP_ITEMS = 1 << 20,
    MAX_SUB_GROUP_SIZE = 128
};

typedef struct {
    unsigned count;    /* of dimensions; 0 if nothing is stated */
    uint64_t value[3]; /* a size is 0 where it is left open, as by the `*` of `1,*` */
    /* Where a size names macros: its text, until facts_evaluate() gives it a value. */
    const char *formula[3];
} Extent;

/* 0 if the size is not stated in that dimension. */
static inline uint64_t extent_of(const Extent *extent, unsigned dimension)
{
    return extent->count ? extent->value[dimension] : 0;
}

static inline bool extent_is_complete(const Extent *extent)
{
    return extent->count && extent->value[0] && extent->value[1] && extent->value[2];
}

/* A value for one argument. The lists are persistent, so facts copy by assignment. */
typedef struct Binding {
    const char *name;
    const char *value; /* as it is shown */
    const Number
        *number; /* a host's argument; NULL for a user's, which is read once its type is known */
    const char *base;           /* the argument that an alias points into */
    uint64_t bytes;             /* a buffer's size, or an alias's offset */
    const struct Binding *next; /* stated earlier, and so weaker */
} Binding;

typedef struct {
    Extent global_size, local_size, groups, global_offset;
    uint32_t sub_group_size, lockstep;
    const Binding *arguments, *buffers, *aliases;
    const Binding *assumptions; /* `value` is a C expression; they have no name */
} LaunchFacts;

/* Puts a binding first in a list. Its texts must last as long as the arena. */
void binding_add(const Binding **list, Binding binding, Arena *arena);

/* States one fact. `key` is a launch option's name without its dashes. */
bool facts_set(LaunchFacts *facts, const char *key, const char *value, Arena *arena,
               GError **error);

/* `weak` with everything that `strong` states laid over it. Assumptions add up. */
LaunchFacts facts_merge(LaunchFacts weak, const LaunchFacts *strong, Arena *arena);

/* Appends those formulas of the sizes that the list lacks. */
void facts_list_formulas(const LaunchFacts *facts, GPtrArray *formulas);

/* Replaces each formula by its value. `constants` maps formulas to int64_t, and may be NULL. */
bool facts_evaluate(LaunchFacts *facts, GHashTable *constants, GError **error);

#endif
