/* Turns the paths on a command line into the jobs that check them. */
#ifndef CLVET_INPUTS_H
#define CLVET_INPUTS_H

#include "project/workspace.h"

/* The name under which standard input is checked, in the current folder. */
#define STDIN_NAME "<stdin>"

/* What became of each file, so that an empty run never looks like a pass. Absolute paths. */
typedef struct {
    GPtrArray *checked;
    GPtrArray *failed;   /* not checked, or not all of it */
    GPtrArray *empty;    /* it has no kernel, or none that its macros select */
    GPtrArray *excluded; /* by the configuration or --exclude */
    bool is_by_name;     /* only some kernels were asked for, so `empty` may have others */
} FileSummary;

typedef struct {
    GArray *jobs;           /* in the order given; a folder's are sorted */
    FileSummary summary;    /* so far, of the files that have no job */
    bool is_whole;          /* only folders were named, and no --exclude */
    Workspace workspace;    /* that made the jobs; set by inputs_find() */
    GPtrArray *passed_over; /* what folders hold besides: it may have kernels, but gets no job */
} Inputs;

/* With no job and no file. */
Inputs inputs_new(Arena *arena);

/* Standard input is read and laid over `sources`. What cannot be read or configured becomes a
 * problem of the report, and so does finding nothing to check. */
Inputs inputs_find(const Options *options, Sources *sources, Report *report);

/* Completes the summary once the jobs have run. */
const FileSummary *inputs_summary(Inputs *inputs, Arena *arena);

#endif
