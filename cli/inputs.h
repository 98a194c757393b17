/* Turns the paths on a command line into the files to check. */
#ifndef CLVET_INPUTS_H
#define CLVET_INPUTS_H

#include "rules/report.h"

/* The name under which standard input is checked, in the current folder. */
#define STDIN_NAME "<stdin>"

/* Absolute paths, each once, in the order given; a folder's are sorted. Standard input is read and
 * laid over `sources`. What cannot be read becomes a problem of the report. */
GPtrArray *inputs_find(char **paths, Sources *sources, Report *report);

#endif
