/* Turns a path into Jobs, under its nearest configuration and the command line. Text that is laid
 * over `sources` counts, for a configuration too. */
#ifndef CLVET_WORKSPACE_H
#define CLVET_WORKSPACE_H

#include "project/config/config.h"
#include "project/job.h"
#include "project/options.h"

enum {
    MAX_VARIANTS = 256
};

typedef struct {
    const Options *options;
    Sources *sources;
    Report *report;      /* takes the errors of configurations; its arena holds the Jobs' parts */
    GHashTable *configs; /* folder to its nearest Config */
    GHashTable *planned; /* the paths and programs that have Jobs */
} Workspace;

/* Adds the places that the options name to the boundary of `sources`. */
Workspace workspace_new(const Options *options, Sources *sources, Report *report);

/* The nearest configuration of a file; an empty one with no folder if there is none. */
const Config *workspace_config(const Workspace *workspace, const char *path);

bool workspace_excludes(const Workspace *workspace, const char *path);

/* Appends the Jobs that check an absolute path, unless this workspace gave them before. Returns
 * false if the configuration is faulty; the report then says why. */
bool workspace_add_jobs(const Workspace *workspace, const char *path, GArray *jobs);

#endif
