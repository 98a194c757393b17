/* Searches for the settings under which one file compiles. */
#ifndef CLVET_SOLVE_H
#define CLVET_SOLVE_H

#include "project/init/remedy.h"

typedef struct {
    GArray *remedies;    /* Remedy; preludes are in their order */
    const char *failure; /* why it still cannot be checked, or NULL */
} Solution;

Solution solve_file(const Project *project, const char *path, Arena *arena);

/* The request that compiles `path` with an array of Remedies. */
Request solve_request(const Project *project, const char *path, const GArray *remedies,
                      Arena *arena);

#endif
