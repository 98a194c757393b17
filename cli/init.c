/* `clvet init`. */
#include "driver/init.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "project/path.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

static void announce(const char *step)
{
    fprintf(stderr, "%s\n", step);
}

static int init(InitRequest request, char *baseline)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) summary = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    char *root = path_absolute(request.folder, NULL, arena);
    request.baseline = baseline ? path_within(root, path_absolute(baseline, NULL, arena)) : NULL;
    if (baseline && !request.baseline)
        return output_error("the baseline must be inside '%s'", request.folder);
    Report *report = report_new(arena);
    const bool is_written = init_folder(&request, report, summary, &error);
    FOR_EACH (Remark, problem, report->problems)
        output_error("%s: %s", problem->at.file, problem->text);
    int status = output_text(summary);
    if (!is_written)
        return output_error("%s", error->message);
    if (baseline && status == EXIT_CLEAN) {
        GPtrArray *words = arena_list(arena);
        g_ptr_array_add(words, "check");
        g_ptr_array_add(words, arena_printf(arena, "--write-baseline=%s", baseline));
        g_ptr_array_add(words, arena_printf(arena, "--jobs=%u", request.at_once));
        for (char **place = request.allowed; place && *place; place++)
            g_ptr_array_add(words, arena_printf(arena, "--allow-path=%s", *place));
        g_ptr_array_add(words, root);
        g_ptr_array_add(words, NULL);
        status = command_check((char **)words->pdata);
    }
    return report->problems->len ? EXIT_TROUBLE : status;
}

int command_init(char **arguments)
{
    gboolean force = FALSE;
    int jobs = (int)g_get_num_processors();
    g_autofree char *baseline = NULL;
    g_auto(GStrv) allowed = NULL;
    const GOptionEntry entries[] = {
        {"force", 'f', 0, G_OPTION_ARG_NONE, &force,
         "Replace " CONFIG_NAME " instead of adding to it", NULL},
        {"write-baseline", 0, 0, G_OPTION_ARG_FILENAME, (void *)&baseline,
         "Start green: accept the present findings in this file", "FILE"},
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
    return init((InitRequest){folder, path, force, NULL, allowed, (unsigned)jobs, announce},
                baseline);
}
