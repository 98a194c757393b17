/* `clvet check --fix` and `--diff`. */
#ifndef CLVET_APPLY_H
#define CLVET_APPLY_H

#include "cli/options.h"

/* Starts out zeroed. */
typedef struct {
    gboolean writes, shows;
} Fixing;

// clang-format off
#define FIX_OPTIONS(fixing)                                                                        \
    {"fix", 0, 0, G_OPTION_ARG_NONE, &(fixing)->writes,                                            \
     "Apply the fixes that analysis confirms, and report what is left", NULL},                     \
    {"diff", 0, 0, G_OPTION_ARG_NONE, &(fixing)->shows,                                            \
     "Print those fixes instead of the report, and change nothing", NULL}
// clang-format on

/* Fixes the findings of a merged report, and writes the files or the diff. Returns EXIT_FINDINGS if
 * there were fixes, EXIT_CLEAN if there were none, and EXIT_TROUBLE after saying what failed. For a
 * diff, that is the exit status. */
int fixing_run(const Fixing *fixing, const Options *options, const GArray *jobs,
               const Report *report, Sources *sources);

#endif
