/* The commands. Each takes the arguments from its own name on, and returns the exit status. */
#ifndef CLVET_COMMANDS_H
#define CLVET_COMMANDS_H

int command_check(char **arguments);
int command_compare(char **arguments);
int command_devices(char **arguments);
int command_explain(char **arguments);
int command_lsp(char **arguments);
int command_init(char **arguments);
int command_run(char **arguments);

#endif
