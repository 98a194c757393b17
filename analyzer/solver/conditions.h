/* The conditions that a proof may rest on, when the user has not stated the whole launch. Each
 * holds in the clean launch that the search found, so together they are never contradictory. */
#ifndef CLVET_CONDITIONS_H
#define CLVET_CONDITIONS_H

#include "analyzer/search/search.h"
#include "analyzer/symbolic/encode.h"

/* The sizes that are stated, or that a kernel's use of ids implies. With `fixes_local_size`, the
 * launch's own is taken too. What this adds to the stated facts is appended to `words`. */
Geometry conditions_geometry(const Search *search, const Launch *launch, bool fixes_local_size,
                             GPtrArray *words);

typedef struct {
    GPtrArray *truths; /* Term, the least restrictive first */
    GPtrArray *words;
} Conditions;

Conditions conditions_propose(const Search *search, const Launch *launch, Encoder *encoder);

#endif
