/* The files that git tracks, which it never ignores. */
#ifndef CLVET_TRACKED_H
#define CLVET_TRACKED_H

#include "analyzer/support/arena.h"

/* The set of the absolute paths of the tracked files in the work tree at `root`, and of the
 * folders that lead to them. NULL if git is missing or will not say. */
GHashTable *tracked_paths(const char *root, Arena *arena);

#endif
