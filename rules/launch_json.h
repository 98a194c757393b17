/* Launches as JSON, for reports, experiments and configurations. Each function gives a new
 * reference. */
#ifndef CLVET_LAUNCH_JSON_H
#define CLVET_LAUNCH_JSON_H

#include "analyzer/model/stated.h"

#include <jansson.h>

json_t *json_sizes(const uint64_t *values, unsigned count);

/* An object with the three sizes, which the caller may add to. */
json_t *launch_sizes_to_json(const Launch *launch);
json_t *launch_to_json(const Kernel *kernel, const Launch *launch);

/* What a host can state, with the keys of a configuration's `launch`. */
json_t *facts_to_json(const LaunchFacts *facts);

/* A scalar input's value as C would spell it. The caller frees it. */
char *input_text(const Input *input, int64_t bits);

#endif
