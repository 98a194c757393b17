/* The entries of a baseline, as JSON, and the findings that they accept. */
#ifndef CLVET_BASELINE_ENTRIES_H
#define CLVET_BASELINE_ENTRIES_H

#include "rules/report.h"

/* A new array of entries that accept all the findings of a report, which this merges. Paths count
 * from `root`, here and below. */
json_t *entries_new(Report *report, Sources *sources, const char *root);

typedef struct {
    GHashTable *known;    /* a set of Findings */
    GPtrArray *unmatched; /* json_t: the entries that fit no finding */
} Matches;

/* These take a report that is not yet merged, and entries of version 2 or of version 1. */
Matches entries_match(const json_t *entries, const Report *report, Sources *sources,
                      const char *root);
Matches entries_match_v1(const json_t *entries, const Report *report, Sources *sources,
                         const char *root);

/* A member of an entry; empty if it is no string. */
const char *entry_text(const json_t *entry, const char *key);

#endif
