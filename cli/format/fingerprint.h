/* Names for findings that last while lines move: for baselines, SARIF and GitLab. */
#ifndef CLVET_FINGERPRINT_H
#define CLVET_FINGERPRINT_H

#include "rules/report.h"

/* Maps each of the report's Findings to 32 hexadecimal digits. Paths count from `root`. Two
 * findings share a fingerprint only if they say the same of the same lines. */
GHashTable *fingerprints_of(const Report *report, Sources *sources, const char *root);

#endif
