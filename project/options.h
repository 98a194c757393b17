/* What the user asked to check, and how. It wins over the configuration. */
#ifndef CLVET_PROJECT_OPTIONS_H
#define CLVET_PROJECT_OPTIONS_H

#include "analyzer/source/build_options.h"
#include "analyzer/source/facts.h"
#include "project/config/config.h"
#include "rules/rule.h"

typedef struct {
    Arena *arena;
    char **paths; /* NULL-terminated, as are the other lists */
    BuildOptions *build;
    GPtrArray *profiles; /* the values of PROFILE_AXIS; NULL or empty for none */
    LaunchFacts facts;
    char **allowed;  /* of --allow-path, or NULL */
    char **kernels;  /* NULL for all */
    GArray *exclude; /* Glob; NULL for none */
    Selectors selectors;
    char *stdin_filename;
    gboolean force_exclude, require_proof;
    FailOn fail_on;
    bool proves; /* the report will show each kernel's verdict */
    int jobs;
} Options;

static inline bool options_read_stdin(const Options *options)
{
    return options->stdin_filename || g_strv_contains((const char *const *)options->paths, "-");
}

#endif
