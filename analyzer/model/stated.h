/* Launch facts, resolved against one kernel's arguments and attributes. */
#ifndef CLVET_STATED_H
#define CLVET_STATED_H

#include "analyzer/model/launch.h"
#include "analyzer/source/facts.h"

typedef struct {
    const Kernel *kernel;
    Extent global_size, local_size, groups, global_offset;
    uint32_t sub_group_size, lockstep;
    bool *fixed;     /* for each input */
    bool *ranged;    /* the launch is stated, and conditions bound it on both sides */
    int64_t *values; /* of the fixed ones */
    uint64_t *sizes; /* for each object, in bytes; 0 if unknown */
    bool any_size;
    GPtrArray *conditions; /* Expressions that must all hold, whose slots are inputs */
    GPtrArray *described;  /* the facts that apply, in words */
    GPtrArray *unmatched;  /* for each that does not, what it names that the kernel lacks */
} Stated;

/* Fails if the facts contradict each other or the kernel. */
bool stated_resolve(Stated *stated, const Kernel *kernel, const LaunchFacts *facts, Arena *arena,
                    GError **error);

/* An input's bits as a number, and back, saturating. */
Number input_number(const Input *input, int64_t bits);
int64_t input_bits(const Input *input, long double value);

/* assume.c: changes free inputs as little as it can until the conditions hold, sparing `keep` (an
 * input, or NONE) if possible. Returns false if it finds no such values. */
bool stated_satisfy(const Stated *stated, int64_t *inputs, uint32_t keep);

#endif
