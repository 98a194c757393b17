/* The files that a job reads, found from the text of its #include lines. */
#ifndef CLVET_INCLUDES_H
#define CLVET_INCLUDES_H

#include "analyzer/analyze.h"

typedef struct Includes Includes;

/* Remembers each file's #include lines. */
Includes *includes_new(Arena *arena);

/* The absolute paths of the request's file, its preludes and all that they include, whatever their
 * #if lines select, and even if they cannot be read. */
GPtrArray *includes_of(Includes *includes, const Request *request);

#endif
