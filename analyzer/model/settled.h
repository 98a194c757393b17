#ifndef CLVET_SETTLED_H
#define CLVET_SETTLED_H

#include "analyzer/model/flow.h"

/* For each instruction, whether it loads local memory whose writes all lie behind a barrier. */
bool *settled_loads(const Flow *flow, Arena *arena);

#endif
