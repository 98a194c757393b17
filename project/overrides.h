/* Finds the names and patterns in a configuration's overrides that match nothing. */
#ifndef CLVET_OVERRIDES_H
#define CLVET_OVERRIDES_H

#include "project/inputs.h"

/* Adds a warning to the workspace's report for each. Call it once the jobs have run, and before
 * their kernels are merged. It judges only configurations whose whole folder was checked. */
void overrides_review(const Inputs *inputs);

#endif
