/* Reads from clang's errors what a file expects its host to supply. */
#ifndef CLVET_MISSING_H
#define CLVET_MISSING_H

#include "analyzer/observation.h"
#include "analyzer/source/sources.h"

/* The name that an error's message says is not defined, or NULL. */
const char *missing_name(const char *message, Arena *arena);

/* The include that an error's message says was not found, or NULL. */
const char *missing_include(const char *message, Arena *arena);

/* One undefined macro causes many errors. Keeps the first for each name, and of the other errors
 * those that come before any such. */
GPtrArray *missing_condense(const GPtrArray *errors, Sources *sources, Arena *arena);

#endif
