/* Witnesses as JSON; docs/usage.md describes the fields. */
#ifndef CLVET_WITNESS_JSON_H
#define CLVET_WITNESS_JSON_H

#include "rules/finding.h"

void witness_to_json(const Observation *seen, json_t *witness);

/* A new reference. */
json_t *launch_to_json(const Kernel *kernel, const Launch *launch);

/* A scalar input's value as C would spell it. The caller frees it. */
char *input_text(const Input *input, int64_t bits);

#endif
