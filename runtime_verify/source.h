/* A file with its macros, preludes and includes, as one text. */
#ifndef CLVET_SOURCE_H
#define CLVET_SOURCE_H

#include "analyzer/source/program.h"
#include "analyzer/source/sources.h"

/* Conditions are left to the device's compiler, and `#line` keeps each line's number and its
 * file's source_label(). */
const char *source_flatten(Sources *sources, const Program *program, Arena *arena, GError **error);
const char *source_label(const char *path, Arena *arena);

#endif
