/* The work of `clvet compare`. */
#ifndef CLVET_COMPARE_H
#define CLVET_COMPARE_H

#include "project/inputs.h"
#include "runtime_verify/bench.h"

/* Gives each kernel of the result's report a "comparison" in its details. `inputs` maps the names
 * of buffers to their contents, as GBytes. */
Inputs compare_file(const Options *options, Sources *sources, GHashTable *inputs, Bench *bench);

bool compare_found_difference(const Report *report);

#endif
