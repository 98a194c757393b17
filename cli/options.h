/* The options that several commands share. */
#ifndef CLVET_OPTIONS_H
#define CLVET_OPTIONS_H

#include "cli/command_line.h"
#include "report/output.h"

// clang-format off
#define ALLOW_PATH_OPTION(folders)                                                                 \
    {"allow-path", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)(folders),                           \
     "Read files here although it is outside the repository; repeatable", "FOLDER"}

#define BASELINE_OPTIONS(baseline)                                                                 \
    {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &(baseline)->read_path,                              \
     "Report only the findings that this file lacks", "FILE"},                                     \
    {"write-baseline", 0, 0, G_OPTION_ARG_FILENAME, &(baseline)->write_path,                       \
     "Accept the present findings, and record them in this file", "FILE"}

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

/* command_line_parse() for a command that analyses kernels. Those of its own options that follow a
 * heading go last in the help. */
bool options_parse(Options *options, Output *output, const CommandLine *command, char **arguments,
                   Arena *arena, GError **error);

#endif
