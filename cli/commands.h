/* The commands. Each takes the arguments from its own name on, and returns the exit status. */
#ifndef CLVET_COMMANDS_H
#define CLVET_COMMANDS_H

#include <glib.h>

enum {
    EXIT_CLEAN = 0,
    EXIT_FINDINGS = 1,
    EXIT_TROUBLE = 2
};

int command_check(char **arguments);
int command_compare(char **arguments);
int command_devices(char **arguments);
int command_explain(char **arguments);
int command_lsp(char **arguments);
int command_init(char **arguments);
int command_run(char **arguments);

/* Writes to standard output, and returns EXIT_CLEAN unless that fails. */
int command_print(const GString *text);

/* Prints "clvet: error: ..." and returns EXIT_TROUBLE. */
int command_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
