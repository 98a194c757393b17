/* How places are shown: paths as the user would type them, and the text that a position means. */
#ifndef CLVET_DISPLAY_H
#define CLVET_DISPLAY_H

#include "analyzer/source/sources.h"
#include "analyzer/support/arena.h"

typedef struct Display Display;

/* `given` is the NULL-terminated list of paths on the command line. */
Display *display_new(char **given, Arena *arena);

/* An absolute path, shown the way that it or its folder was given; else relative to the current
 * folder if it is inside it. */
const char *display_path(const Display *display, const char *path);

typedef struct {
    size_t start, end; /* byte offsets in the line; `end` is exclusive */
} Span;

/* The expression at a column: `u[i - 1]` for its first character, and `u[i] =` for the operator. */
Span display_span(const char *line, uint32_t column);

/* The span at a position, as columns that count characters from 1; `end` is exclusive. */
Span display_columns(Sources *sources, Position at);

#endif
