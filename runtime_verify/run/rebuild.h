/* Puts a launched kernel's program together again, as the driver was given it. */
#ifndef CLVET_REBUILD_H
#define CLVET_REBUILD_H

#include "analyzer/source/build_options.h"
#include "runtime_verify/run/recording.h"
#include "runtime_verify/run/trace.h"

typedef struct {
    const Launched *kernel;
    const char *path; /* of the text, which is not on disk */
    GBytes *text;
    Sources *sources; /* its own, since two programs can give one header different contents */
    BuildOptions *build;
    GArray *parts;    /* Part */
    const Part *home; /* the one that defines the kernel, or NULL */
} Rebuilt;

/* Texts that are not on disk are also laid over `shown`, for the report's excerpts. */
Rebuilt rebuild(const Launched *kernel, const GArray *originals, Sources *shown, Arena *arena);

#endif
