/* The work of `clvet init`. */
#ifndef CLVET_INIT_H
#define CLVET_INIT_H

#include "rules/report.h"

typedef struct {
    const char *folder, *path; /* of the configuration */
    bool replaces;             /* otherwise an existing one is kept, and added to */
    const char *baseline;      /* for the key of that name, or NULL */
    char **allowed;            /* as in Options */
    unsigned at_once;
    void (*announce)(const char *step);
} InitRequest;

/* Writes a configuration, unless nothing compiles. What cannot be read is a problem of the report.
 * `summary` says which files fail and why, also when this returns false. */
bool init_folder(const InitRequest *request, Report *report, GString *summary, GError **error);

#endif
