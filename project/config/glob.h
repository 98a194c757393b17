/* Patterns as in .gitignore, which the configuration uses too. */
#ifndef CLVET_GLOB_H
#define CLVET_GLOB_H

#include "analyzer/support/arena.h"

typedef struct {
    const char *folder; /* absolute: where the pattern starts */
    GRegex *regex;
    bool is_negated;
} Glob;

/* Appends to an array of Globs. Returns false for a pattern that is not well formed. */
bool globs_add(GArray *globs, const char *folder, const char *pattern, Arena *arena);

/* The same for a line of a .gitignore, which is read exactly as git reads it: `?` is one byte, and
 * a pattern matches nothing if it starts with `./` or is not well formed. */
void globs_add_ignore(GArray *globs, const char *folder, const char *pattern, Arena *arena);

/* Whether the last Glob that matches an absolute path is not negated. Its parents play no part. */
bool globs_match_entry(const GArray *globs, const char *path, bool is_folder);

/* The same for a file, which also matches through any folder that holds it. */
bool globs_match(const GArray *globs, const char *path);

/* A pattern that matches just this relative path. */
const char *glob_escape(const char *path, Arena *arena);

#endif
