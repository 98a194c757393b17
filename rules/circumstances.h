/* What a witness's sizes and values leave unsaid: shared buffers, and what a host did. */
#ifndef CLVET_CIRCUMSTANCES_H
#define CLVET_CIRCUMSTANCES_H

#include "rules/report.h"

/* Adds notes to the outcome's findings, which start at `first`. A host's launch also goes into the
 * kernel's details: "host_launch" has its number and, as a configuration spells them, its facts. */
void circumstances_add(const KernelOutcome *outcome, KernelReport *kernel,
                       const GPtrArray *findings, guint first);

#endif
