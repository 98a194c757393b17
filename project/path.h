/* Absolute paths, as text. Links are not resolved. */
#ifndef CLVET_PATH_H
#define CLVET_PATH_H

#include "analyzer/support/arena.h"

/* A relative `path` starts from `folder`, or from the current folder if that is NULL. */
char *path_absolute(const char *path, const char *folder, Arena *arena);

/* The rest of `path` after `folder` and a slash, or NULL if it is not inside. */
const char *path_within(const char *folder, const char *path);

char *path_parent(const char *path, Arena *arena);

/* The nearest of `folder` and those above it that holds `name`, or NULL. */
const char *path_find_above(const char *folder, const char *name, Arena *arena);

#endif
