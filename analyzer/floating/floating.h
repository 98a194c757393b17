/* Floating-point freedoms: places where two devices, or two launches, may round differently. Only
 * operations whose values reach shared memory, an address or a branch around either are observed.
 */
#ifndef CLVET_FLOATING_H
#define CLVET_FLOATING_H

#include "analyzer/frontend/syntax.h"
#include "analyzer/model/flow.h"
#include "analyzer/source/build_options.h"

/* Appends OBSERVED_CONTRACTION, OBSERVED_INEXACT and OBSERVED_SUM_ORDER. */
void floating_observe(const Flow *flow, const Syntax *syntax, const BuildOptions *build,
                      GPtrArray *observations, Arena *arena);

#endif
