/* An OpenCL driver for the runner to be fuzzed against. */
#ifndef CLVET_FUZZ_DRIVER_H
#define CLVET_FUZZ_DRIVER_H

#include "analyzer/support/arena.h"
#include "runtime_verify/runner/runner.h"

/* Its objects die with the arena. Each launch prints the last part of the source to `log`. */
cl_device_id driver_open(FILE *log, Arena *arena);

#endif
