/* The options of the commands that analyse kernels. */
#ifndef CLVET_OPTIONS_H
#define CLVET_OPTIONS_H

#include "analyzer/source/build_options.h"
#include "analyzer/source/facts.h"
#include "cli/format/format.h"
#include "rules/rule.h"

typedef struct {
    Arena *arena;
    char **paths; /* NULL-terminated, as are the other lists */
    BuildOptions *build;
    LaunchFacts facts;
    char **kernels; /* NULL for all */
    Selectors selectors;
    const Format *format;
    char *output, *stdin_filename;
    gboolean exit_zero, verbose, force_exclude, require_proof;
    int jobs;
} Options;

typedef struct {
    const char *name, *usage, *summary;
    const GOptionEntry *entries; /* the command's own options, or NULL */
} CommandLine;

/* `arguments` starts with the command's name. `--help` prints and exits. */
bool options_parse(Options *options, const CommandLine *command, char **arguments, Arena *arena,
                   GError **error);

/* check.c: adds a problem for each kernel or argument that is named but was not found. */
void check_names(const Options *options, Report *report);

/* check.c: prints a report to `stream` or the options' file, and returns the exit status. */
int check_present(const Options *options, const Report *report, Sources *sources,
                  const Account *account, FILE *stream);

#endif
