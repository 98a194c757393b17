/* Picks the command. */
#include "cli/commands.h"

#include "cli/terminal.h"

#include <locale.h>
#include <signal.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(char **arguments);
    const char *summary;
} commands[] = {
    {"check", command_check, "Analyse kernels in files or folders"},
    {"init", command_init, "Survey a repository and write .clvet.yaml"},
    {"run", command_run, "Run a host program and check the launches that it makes"},
    {"compare", command_compare, "Run kernels on every device and explain differing results"},
    {"devices", command_devices, "List the OpenCL devices"},
    {"lsp", command_lsp, "Serve an editor on standard input and output"},
    {"explain", command_explain, "Describe a rule, or list them all"},
};

static void print_usage(FILE *stream)
{
    fputs("clvet finds races and barrier faults in OpenCL kernels.\n\nUsage: clvet COMMAND "
          "[OPTION...]\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
    fputs("\n'clvet COMMAND --help' lists a command's options; 'clvet --version' gives the "
          "version.\n",
          stream);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    signal(SIGPIPE, SIG_IGN); /* a closed pipe is an error like any other failed write */
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_TROUBLE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argv + 1);
    if (strcmp(argv[1], "--version") == 0)
        printf("clvet %s (LLVM %d)\n", CLVET_VERSION, CLVET_LLVM_MAJOR);
    else if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1]))
        print_usage(stdout);
    else if (g_file_test(argv[1], G_FILE_TEST_EXISTS))
        return command_fail("unknown command '%s'; did you mean 'clvet check %s'?", argv[1],
                            argv[1]);
    else
        return command_fail("unknown %s '%s'; 'clvet --help' lists the commands",
                            argv[1][0] == '-' ? "option" : "command", argv[1]);
    return EXIT_CLEAN;
}
