/* Which findings give exit status 1: `--fail-on`, and the key `fail-on`. */
#ifndef CLVET_GATE_H
#define CLVET_GATE_H

#include "project/inputs.h"

/* Whether the report of the inputs has a finding that fails the run. */
bool gate_fails(const Inputs *inputs);

#endif
