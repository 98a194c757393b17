/* What sampling cannot do: reach far corners of a launch, and show that a fault is absent. */
#ifndef CLVET_SOLVER_H
#define CLVET_SOLVER_H

#include "analyzer/search/search.h"

/* Asks for launches that enter code which the search did not, or that have conflicts outside what
 * it sampled. Each answer is run as one more trial, so it is only evidence like any other. */
void solver_extend(Search *search);

typedef struct {
    bool holds;
    GPtrArray *assumes; /* if it does: strings, beyond the stated facts */
    const char *reason; /* if not */
    Position at, other; /* the accesses or the branch in the way; either may be nowhere */
} Proof;

/* Tries to prove that no schedule and no buffer contents give a race or a divergence. */
Proof solver_prove(const Search *search);

#endif
