/* `clvet lsp`. */
#include "cli/commands.h"
#include "cli/options.h"
#include "lsp/server.h"

#include <stdlib.h>

int command_lsp(char **arguments)
{
    g_auto(GStrv) allowed = NULL;
    gboolean uses_stdio = TRUE;
    int editor = 0;
    const GOptionEntry entries[] = {
        {"stdio", 0, 0, G_OPTION_ARG_NONE, &uses_stdio,
         "Use standard input and output, as is the default", NULL},
        {"clientProcessId", 0, 0, G_OPTION_ARG_INT, &editor,
         "The editor's process; unused, as the server ends when its input does", "PID"},
        ALLOW_PATH_OPTION(&allowed),
        {0}};
    const CommandLine command = {
        "clvet lsp", NULL,
        "Serve an editor with the Language Server Protocol. Settings come from .clvet.yaml.",
        .entries = entries};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = command_line_parse(&command, arguments, &error);
    if (!operands)
        return output_error("%s", error->message);
    if (*operands)
        return output_error("'clvet lsp' takes no files; the editor opens them");
    return server_run(allowed) ? EXIT_SUCCESS : EXIT_FAILURE;
}
