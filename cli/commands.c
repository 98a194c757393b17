/* How a command ends: with some text, or with an error. */
#include "cli/commands.h"

#include "report/output.h"

int command_print(const GString *text)
{
    g_autoptr(GError) error = NULL;
    return terminal_write(text, NULL, stdout, &error) ? EXIT_CLEAN
                                                      : command_fail("%s", error->message);
}

int command_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) line = g_string_new("clvet: error: ");
    terminal_append(line, message, -1);
    fprintf(stderr, "%s\n", line->str);
    return EXIT_TROUBLE;
}
