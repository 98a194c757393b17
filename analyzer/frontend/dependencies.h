/* What on disk a parse asked for. */
#ifndef CLVET_DEPENDENCIES_H
#define CLVET_DEPENDENCIES_H

#include "analyzer/frontend/guard/guard.h"
#include "analyzer/source/sources.h"

typedef struct {
    Guard guard;
    Sources *sources;
    bool has_begun;  /* clang has opened a source file */
    GError *refusal; /* the first */
} Dependencies;

/* Until dependencies_finish(), keeps libclang inside the boundary of `sources`, and adds what it
 * looks for to their trace, if they have one. */
void dependencies_watch(Dependencies *dependencies, Sources *sources);

/* Fails if libclang wanted a file outside the boundary. */
bool dependencies_finish(Dependencies *dependencies, GError **error);

#endif
