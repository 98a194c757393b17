/* Small kernels for tests that are about files and settings, not about the analysis. */
#ifndef CLVET_SAMPLES_H
#define CLVET_SAMPLES_H

#include "testcases/support/testing.h"

#define SOUND_KERNEL(name) "kernel void " name "(global int *v) { v[get_global_id(0)] = 1; }\n"

/* It has one finding, a write-collision, at its '='. */
#define RACY_BODY "{ v[0] = get_global_id(0); }"
#define RACY_KERNEL(name) "kernel void " name "(global int *v) " RACY_BODY "\n"

#endif
