/* The options of the commands that analyse kernels. */
#ifndef CLVET_OPTIONS_H
#define CLVET_OPTIONS_H

#include "analyzer/source/build_options.h"
#include "analyzer/source/facts.h"
#include "cli/command_line.h"
#include "report/format.h"
#include "rules/rule.h"

// clang-format off
#define ALLOW_PATH_OPTION(folders)                                                                 \
    {"allow-path", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)(folders),                           \
     "Read files here although it is outside the repository; repeatable", "FOLDER"}
// clang-format on

typedef enum {
    COLOUR_AUTO,
    COLOUR_ALWAYS,
    COLOUR_NEVER
} ColourChoice;

typedef struct {
    Arena *arena;
    char **paths; /* NULL-terminated, as are the other lists */
    BuildOptions *build;
    LaunchFacts facts;
    char **allowed;  /* of --allow-path, or NULL */
    char **kernels;  /* NULL for all */
    GArray *exclude; /* Glob; NULL for none */
    Selectors selectors;
    const Format *format;
    ColourChoice colour;
    char *output, *stdin_filename;
    gboolean exit_zero, verbose, force_exclude, require_proof;
    int jobs;
} Options;

/* command_line_parse() with these options added to the command's own. Those of its own that follow
 * a heading go last in the help. */
bool options_parse(Options *options, const CommandLine *command, char **arguments, Arena *arena,
                   GError **error);

/* For text that goes to `stream`, or to a file if that is NULL. */
bool options_want_colour(const Options *options, FILE *stream);

/* Adds to a boundary the places of --allow-path, -I and -include. */
void options_allow(const Options *options, Boundary *boundary);

bool options_read_stdin(const Options *options);

#endif
