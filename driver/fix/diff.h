/* The lines in which two texts differ. */
#ifndef CLVET_DIFF_H
#define CLVET_DIFF_H

#include "analyzer/support/arena.h"

/* Lines `start[0]` up to `end[0]` of the old text become `start[1]` up to `end[1]` of the new. */
typedef struct {
    guint start[2], end[2];
} Hunk;

typedef struct {
    GPtrArray *lines[2]; /* GString, each with its line end */
    GArray *hunks;
} Diff;

/* With `lone_returns`, a carriage return ends a line on its own too, as it does for editors. */
Diff diff_new(GBytes *before, GBytes *after, bool lone_returns, Arena *arena);

/* Appends the unified form, which `patch -p0` and `git apply -p0` read. */
void diff_append(const Diff *diff, const char *path, bool colour, GString *out);

#endif
