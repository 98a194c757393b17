/* Values that meet what the user assumes. */
#ifndef CLVET_ASSUME_H
#define CLVET_ASSUME_H

#include "analyzer/model/stated.h"

typedef struct Assumptions Assumptions;

/* Z3 starts only once a launch breaks an assumption. */
Assumptions *assumptions_new(const Stated *stated, Arena *arena);

/* Changes few arguments, and those little, until the assumptions hold. With `resizes`, sizes that
 * are not stated may change too. Returns false if it finds no such launch. */
bool assumptions_meet(Assumptions *assumptions, Launch *launch, bool resizes);

/* For each slot, whether an assumption names it. */
const bool *assumptions_slots(const Assumptions *assumptions);

#endif
