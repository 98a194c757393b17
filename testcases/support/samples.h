/* Small kernels for tests that are about files and settings, not about the analysis. */
#ifndef CLVET_SAMPLES_H
#define CLVET_SAMPLES_H

#include "testcases/support/testing.h"

#define SOUND_KERNEL(name) "kernel void " name "(global int *v) { v[get_global_id(0)] = 1; }\n"

/* It has one finding, a write-collision, at its '='. */
#define RACY_BODY "{ v[0] = get_global_id(0); }"
#define RACY_KERNEL(name) "kernel void " name "(global int *v) " RACY_BODY "\n"

/* Runs a command, and expects its exit status and a part of its output or its errors. */
#define assert_run(scratch, command, expected, part)                                               \
    do {                                                                                           \
        const Outcome ran = scratch_run((scratch), "{ %s; } 2>&1", (command));                     \
        assert_contains(ran.out, (part));                                                          \
        if (ran.status != (expected))                                                              \
            fail_msg("status %d, not %d:\n%s", ran.status, (expected), ran.out);                   \
    } while (0)

#endif
