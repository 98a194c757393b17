/* `clvet init`. */
#include "driver/init.h"
#include "cli/commands.h"
#include "cli/options.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

static int init(const char *folder, const char *path, unsigned at_once, Sources *sources)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) summary = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    Report *report = report_new(arena);
    const bool is_written = init_folder(folder, path, at_once, sources, report, summary, &error);
    FOR_EACH (Remark, problem, report->problems)
        output_error("%s: %s", problem->at.file, problem->text);
    const int status = is_written ? output_text(summary) : output_error("%s", error->message);
    return report->problems->len ? EXIT_TROUBLE : status;
}

int command_init(char **arguments)
{
    gboolean force = FALSE;
    int jobs = (int)g_get_num_processors();
    g_auto(GStrv) allowed = NULL;
    const GOptionEntry entries[] = {
        {"force", 'f', 0, G_OPTION_ARG_NONE, &force, "Replace an existing " CONFIG_NAME, NULL},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &jobs, "Survey N files at a time; all cores by default",
         "N"},
        ALLOW_PATH_OPTION(&allowed),
        {0}};
    const CommandLine command = {
        "clvet init", "[FOLDER]",
        "Find a repository's kernels, work out how they compile, and write " CONFIG_NAME ".",
        .entries = entries};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = command_line_parse(&command, arguments, &error);
    if (!operands)
        return output_error("%s", error->message);
    const char *folder = *operands ? *operands : ".";
    g_autofree char *path = g_build_filename(*operands ? folder : "", CONFIG_NAME, NULL);
    if (jobs < 1)
        return output_error("-j takes a number of at least 1");
    if (g_strv_length(operands) > 1)
        return output_error("'clvet init' takes one folder");
    if (!boundary_check_links(path, &error))
        return output_error("cannot write %s: %s", path, error->message);
    const bool is_barred = g_access(folder, F_OK) != 0 && errno != ENOENT;
    if (is_barred)
        return output_error("cannot read '%s': %s", folder, g_strerror(errno));
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return output_error("there is no folder '%s'", folder);
    if (!force && g_file_test(path, G_FILE_TEST_EXISTS))
        return output_error("%s exists; --force replaces it", path);
    g_autoptr(Sources) sources = sources_new();
    for (char **place = allowed; place && *place; place++)
        boundary_allow(sources_boundary(sources), *place);
    return init(folder, path, (unsigned)jobs, sources);
}
