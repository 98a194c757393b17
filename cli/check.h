/* The last steps of `clvet check`, which other commands take too. */
#ifndef CLVET_CHECK_H
#define CLVET_CHECK_H

#include "cli/options.h"

/* Adds a problem for each kernel or argument that is named but was not found. */
void check_names(const Options *options, Report *report);

/* Prints a report to `stream` or the options' file, and returns the exit status. */
int check_present(const Options *options, const Report *report, Sources *sources,
                  const FileSummary *summary, FILE *stream);

#endif
