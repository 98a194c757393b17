/* What a kernel does to memory, as ideal terms: each access with the facts that hold there, and
 * each branch with its test. Calls are followed, so helpers and spellings make no difference. */
#ifndef CLVET_SUMMARY_H
#define CLVET_SUMMARY_H

#include "analyzer/support/index_map.h"
#include "analyzer/symbolic/algebra.h"

typedef struct {
    const Instr *instr;
    uint32_t object;    /* NONE for a barrier, a pixel, or a pointer that was not followed */
    uint32_t array;     /* the same, but each coordinate of an image counts as an array */
    const Term *offset; /* in bytes */
    const Term *bytes;
    const GPtrArray *facts;
    bool writes;
    bool is_watched; /* work-items may conflict on its object */
} Reference;

typedef struct {
    uint32_t block;
    const Term *truth; /* of the first successor, or for a switch its value */
} Test;

typedef struct {
    Encoder *encoder;
    GArray *references, *tests;
    GPtrArray *terms; /* all that those are made of */
} Summary;

Summary summary_of(const Slice *slice, Encoder *encoder);

/* Whether the place that is written is read too. */
bool reference_updates(const Summary *summary, const Reference *write);

/* An offset as the sum of `stride * subscript` over its axes, plus `base`. The first axis has the
 * stride 1, and each other a polynomial of arguments: `y * (w + 2) + x` has two. */
enum {
    MOST_AXES = 8
};

typedef struct {
    unsigned count;
    const Term *strides[MOST_AXES], *subscripts[MOST_AXES];
    const Term *base;
} Subscripts;

/* `like` lists axes that the result must have too, in that order; it may be NULL. */
Subscripts subscripts_of(Terms *terms, const Term *offset, const Subscripts *like);

#endif
