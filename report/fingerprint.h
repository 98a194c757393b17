/* Names for findings that last while lines move: for baselines, SARIF and GitLab. */
#ifndef CLVET_FINGERPRINT_H
#define CLVET_FINGERPRINT_H

#include "rules/report.h"

/* The two sites of a finding: its accesses, or a barrier and its guard. A finding with one site has
 * it twice. */
typedef struct {
    /* Each hashes the rule, kernel and subject, and the code of the site's line and of the calls
     * that lead there. A pasted copy of a line has the same name. */
    const char *names[2];
    const char *key; /* has the line numbers too, so only repeats of one finding share it */
} Sites;

/* Paths count from `root`, here and below. */
Sites sites_of(const Finding *finding, Sources *sources, const char *root, Arena *arena);

typedef enum {
    FINGERPRINT_V1, /* the rule, file and kernel, and the lines of both accesses */
    FINGERPRINT_V2  /* the names of both sites, and the severity */
} FingerprintVersion;

/* Maps each of the report's Findings to 32 hexadecimal digits. Findings that agree in all that is
 * hashed are numbered in order of place. */
GHashTable *fingerprints_of(const Report *report, Sources *sources, const char *root,
                            FingerprintVersion version);

#endif
