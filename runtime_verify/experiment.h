/* Experiments: self-contained JSON descriptions of what to run, and of what would be evidence. */
#ifndef CLVET_EXPERIMENT_H
#define CLVET_EXPERIMENT_H

#include "analyzer/analyze.h"
#include "runtime_verify/format/format.h"

typedef struct {
    const Request *request;
    const KernelOutcome *outcome;
    GHashTable *inputs; /* a buffer's name to the GBytes that it holds; may be NULL */
    Arena *arena;       /* owns the experiments */
} Subject;

/* The experiment for one finding. `faults` are the Observations that it speaks for, its own first;
 * the kernel's other faults must not be able to confirm it. NULL with the reason if none can. */
json_t *experiment_for_finding(const Subject *subject, const GPtrArray *faults, GError **error);

/* comparison.c: the experiments that comparison_explain() needs, by name. */
json_t *comparison_plan(const Subject *subject, GError **error);

/* prepare.c: analyses a file again, in a process of its own, and has `add` put what it wants for
 * each kernel into one JSON object. Returns that object, which dies with the arena. */
typedef void (*Preparer)(const Subject *subject, json_t *into, const void *context);
json_t *experiments_prepare(Subject subject, Preparer add, const void *context, GError **error);

/* Hands a reference to the arena. */
json_t *arena_json(Arena *arena, json_t *json);

#endif
