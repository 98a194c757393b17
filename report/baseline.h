/* A baseline: a file of the findings that a project already has, so that only new ones fail. */
#ifndef CLVET_BASELINE_H
#define CLVET_BASELINE_H

#include "project/inputs.h"

/* Starts out zeroed. */
typedef struct {
    char *read_path, *write_path; /* from the options; owned */
    json_t *entries;              /* those that were read; NULL if there was no file */
    json_int_t version;
} Baseline;

void baseline_clear(Baseline *baseline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Baseline, baseline_clear)

/* Reads the baseline, or makes sure that writing one will destroy nothing else. */
bool baseline_load(Baseline *baseline, GError **error);

/* Writes the baseline if asked to, and takes its findings out of a report that is not yet merged. A
 * failure to write becomes a problem of the report, and a failed report replaces no baseline.
 * Returns the entries that match no finding, as json_t. */
GPtrArray *baseline_apply(const Baseline *baseline, Report *report, Sources *sources);

/* baseline_apply() for a check, with a warning for each entry whose finding is gone. If the options
 * name no baseline, those of the jobs' configurations apply. */
void baseline_settle(const Baseline *baseline, const Inputs *inputs);

#endif
