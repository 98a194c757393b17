/* Parses any command's options, and prints its help. */
#ifndef CLVET_COMMAND_LINE_H
#define CLVET_COMMAND_LINE_H

#include <glib.h>
#include <stdbool.h>

/* An entry that is no option, but starts a section of the help. */
#define OPTION_HEADING(text) {"", 0, 0, G_OPTION_ARG_NONE, NULL, (text), NULL}

typedef struct {
    const char *name, *operands, *summary;
    const GOptionEntry *entries; /* ends with an empty one */
    const char *const *unlisted; /* options that the help leaves out, or NULL */
    const char *closing;         /* text to end the help with, or NULL */
    void *context;               /* for the entries' callbacks */
} CommandLine;

/* `arguments` starts with the command's name. Returns the operands, which the caller frees, or NULL
 * with an error. For `--help`, it prints the help and exits. */
char **command_line_parse(const CommandLine *command, char **arguments, GError **error);

/* Whether a word is an option whose value is the next word. */
bool command_line_takes_value(const CommandLine *command, const char *word);

#endif
