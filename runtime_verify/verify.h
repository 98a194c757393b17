/* `--verify`: tries to confirm a report's findings on devices. Only a command line can ask for it.
 */
#ifndef CLVET_VERIFY_H
#define CLVET_VERIFY_H

#include "rules/report.h"
#include "runtime_verify/bench.h"

typedef struct {
    Bench bench;
    gboolean runs;
    char *save_folder, *results_folder;
} Verification;

void verification_clear(Verification *verification);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verification, verification_clear)

// clang-format off
#define BENCH_OPTIONS(bench)                                                                       \
    {"device", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&(bench)->devices,                         \
     "Use only this device: its number, type or part of its name; repeatable", "NAME"},            \
    {"time-limit", 0, 0, G_OPTION_ARG_INT, &(bench)->seconds,                                      \
     "Give up on a launch after this long; 5 by default", "SECONDS"}

#define VERIFY_OPTIONS(verification)                                                               \
    {"verify", 0, 0, G_OPTION_ARG_NONE, &(verification)->runs,                                     \
     "Run kernels on the OpenCL devices to confirm each finding", NULL},                           \
    BENCH_OPTIONS(&(verification)->bench),                                                         \
    {"save-experiments", 0, 0, G_OPTION_ARG_FILENAME, (void *)&(verification)->save_folder,        \
     "Write the experiments, for clvet-runner on another machine", "FOLDER"},                      \
    {"read-results", 0, 0, G_OPTION_ARG_FILENAME, (void *)&(verification)->results_folder,         \
     "Report what clvet-runner found for saved experiments", "FOLDER"}
// clang-format on

/* Gives each finding its `verification` and a table in its notes. `jobs` are the Jobs that made the
 * report. What cannot be done becomes a problem of the report. */
void verify_report(const Verification *verification, const GArray *jobs, Report *report);

/* A line for each cell: the device, the outcome and the detail, in columns. */
GPtrArray *cells_table(const json_t *cells, Arena *arena);

#endif
