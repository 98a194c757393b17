/* Where reports and messages go, and the exit status that they mean. */
#ifndef CLVET_OUTPUT_H
#define CLVET_OUTPUT_H

#include "driver/fix/apply.h"
#include "report/format.h"
#include <stdio.h>

enum {
    EXIT_CLEAN = 0,
    EXIT_FINDINGS = 1,
    EXIT_TROUBLE = 2
};

typedef enum {
    COLOUR_AUTO,
    COLOUR_ALWAYS,
    COLOUR_NEVER
} ColourChoice;

typedef struct {
    const Format *format;
    char *path;   /* of --output, or NULL */
    char **given; /* the paths on the command line, whose spelling the report follows */
    ColourChoice colour;
    gboolean verbose, exit_zero;
} Output;

/* Prints the problems to standard error, and the inputs' report to its file or else to `stream`.
 * Returns the exit status, which is EXIT_FINDINGS if what was found `fails` the run. */
int output_report(const Output *output, Inputs *inputs, bool fails, FILE *stream);

/* Says how fixing went, with the diff if that was asked for. Returns EXIT_FINDINGS if there were
 * fixes; for a diff, what it returns is the exit status. */
int output_fixes(const Output *output, const Report *report, Sources *sources,
                 const FixSummary *fixes, bool as_diff);

/* Prints "clvet: note: ..." for each string. */
void output_notes(const GPtrArray *notes);

/* Writes to standard output, and returns EXIT_CLEAN unless that fails. */
int output_text(const GString *text);

/* Prints "clvet: error: ..." and returns EXIT_TROUBLE. */
int output_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
