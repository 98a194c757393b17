/* Experiments: self-contained JSON descriptions of what to run, and of what would be evidence. */
#ifndef CLVET_EXPERIMENT_H
#define CLVET_EXPERIMENT_H

#include "analyzer/analyze.h"
#include "rules/finding.h"
#include "runtime_verify/format/format.h"

typedef struct {
    const Request *request;
    const KernelOutcome *outcome;
    GHashTable *inputs; /* a buffer's name to the GBytes that it holds; may be NULL */
    Arena *arena;       /* owns the experiments */
} Subject;

/* The experiment for one finding. `faults` are the Observations that it stands for, its own first;
 * the kernel's other faults must not be able to confirm it. NULL with the reason if none can. */
json_t *experiment_for_finding(const Subject *subject, const GPtrArray *faults, GError **error);

/* comparison.c: the experiments that comparison_explain() needs, by name. */
json_t *comparison_plan(const Subject *subject, GError **error);

#endif
