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

/* Whether a build switch lets the compiler change floating-point results. */
bool floating_switch_is_loose(const char *name);

/* The `text` of an OBSERVED_INEXACT is one of these, a builtin's name, or a build switch. */
#define INEXACT_DIVISION "division"
#define INEXACT_ROOT "sqrt"

/* The `text` of an OBSERVED_SUM_ORDER. */
#define SUM_BY_ATOMICS "the order of atomics"
#define SUM_BY_DEVICE "how the device adds up a group"
#define SUM_BY_LAUNCH "the size of the launch"

#endif
