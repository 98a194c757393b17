/* `--write-config`: keeps what a run showed, for `clvet check`. */
#ifndef CLVET_SAVE_H
#define CLVET_SAVE_H

#include "cli/run/rebuild.h"
#include "cli/workspace.h"

/* A kernel that was analysed. */
typedef struct {
    Rebuilt rebuilt;
    const BuildOptions *configured; /* what `clvet check` would build it with */
    const GArray *sample;           /* HostLaunch: those that were analysed */
} Analysed;

/* Which of the kernel's launches an entry of the report is about; NULL if it is another's. */
const HostLaunch *analysed_launch(const Analysed *kernel, const KernelReport *entry);

/* Adds overrides for an array of those, from the workspace's report, whose kernels must not be
 * merged yet. Appends to `notes` what it did. What it cannot do becomes a problem of the report. */
void save_config(const Workspace *workspace, const GArray *kernels, GPtrArray *notes);

#endif
