/* How places are shown: paths as the user would type them, and the text that a position means. */
#ifndef CLVET_DISPLAY_H
#define CLVET_DISPLAY_H

#include "analyzer/source/sources.h"
#include "analyzer/source/span.h"
#include "analyzer/support/arena.h"

typedef struct Display Display;

/* `given` is the NULL-terminated list of paths on the command line. */
Display *display_new(char **given, Arena *arena);

/* An absolute path, shown the way that it or its folder was given; else relative to the current
 * folder if it is inside it. */
const char *display_path(const Display *display, const char *path);

/* The span at a position, as columns that count characters from 1; `end` is exclusive. */
Span display_columns(Sources *sources, Position at);

#endif
