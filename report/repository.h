/* Paths as a repository knows them, whichever folder clvet runs in and wherever it is cloned. */
#ifndef CLVET_REPOSITORY_H
#define CLVET_REPOSITORY_H

#include "analyzer/support/arena.h"

/* The top of the git work tree that holds `folder`, or `otherwise` if none does. */
const char *repository_root(const char *folder, const char *otherwise, Arena *arena);

/* The way from `root` to `path`, with links resolved in both. It may start with "../". */
const char *repository_path(const char *root, const char *path, Arena *arena);

#endif
