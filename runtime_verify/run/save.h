/* `--write-config`: keeps what a run showed, for `clvet check`. */
#ifndef CLVET_SAVE_H
#define CLVET_SAVE_H

#include "runtime_verify/run/plan.h"

/* Adds overrides for an array of Analysed, from the workspace's report, whose kernels must not be
 * merged yet. Appends to `notes` what it did. What it cannot do becomes a problem of the report. */
void save_config(const Workspace *workspace, const GArray *kernels, GPtrArray *notes);

/* Writes the text of each program that was checked. A failure becomes a problem of the report. */
void save_sources(const char *folder, const GArray *kernels, Report *report);

#endif
