/* The work of `clvet init`. */
#ifndef CLVET_INIT_H
#define CLVET_INIT_H

#include "rules/report.h"

/* Writes a configuration for `folder` at `path`. What cannot be read is a problem of the report. */
bool init_folder(const char *folder, const char *path, unsigned at_once, Sources *sources,
                 Report *report, GString *summary, GError **error);

#endif
