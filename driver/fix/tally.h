/* Counts findings by what they are about and not by where they are, so that the counts before and
 * after a patch can be compared although lines have moved. */
#ifndef CLVET_TALLY_H
#define CLVET_TALLY_H

#include "rules/report.h"

/* The finding's rule or family, its kernel, and the text of its accesses. */
const char *finding_key(const Finding *finding, Sources *sources, Arena *arena);

/* A table from each key to the list of the findings that have it. */
GHashTable *tally_new(const GPtrArray *findings, Sources *sources, Arena *arena);

guint tally_count(GHashTable *tally, const char *key);

#endif
