/* One compilation to check: a file or a program of several, in one variant. Whatever in it bears
 * on the results must be part of its key, in cache/key.c. */
#ifndef CLVET_JOB_H
#define CLVET_JOB_H

#include "rules/report.h"

typedef struct {
    Request request;
    Selection selection;
    const GPtrArray *files;       /* those that it checks; the last is the request's */
    const char *variant;          /* "T=float, N=4"; NULL outside a matrix */
    const char *pattern;          /* how its configuration would name its file; NULL in a program */
    bool has_failed, has_kernels; /* set by workers_run() */
} Job;

/* Adds notes to the findings in the job's own report: their variant, and what to configure so
 * that the file compiles. */
void job_annotate(const Job *job, Report *report);

/* Leaves one entry, with the worst verdict, for a kernel that several jobs analysed. */
void jobs_merge_kernels(Report *report);

#endif
