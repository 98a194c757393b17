/* `clvet compare`. */
#include "runtime_verify/compare.h"
#include "analyzer/support/error.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "project/path.h"

#include <string.h>

/* A file's size is also its buffer's. */
static bool read_inputs(char **bindings, GHashTable *inputs, Options *options, Sources *sources,
                        GError **error)
{
    Arena *arena = options->arena;
    for (; bindings && *bindings; bindings++) {
        const char *path = strchr(*bindings, '=');
        if (!path || path == *bindings)
            return FAIL(error, "--input takes NAME=FILE, not '%s'", *bindings);
        char *name = arena_printf(arena, "%.*s", (int)(path++ - *bindings), *bindings);
        GBytes *bytes = sources_read(sources, path_absolute(path, NULL, arena), error);
        if (!bytes || !(g_bytes_get_size(bytes) || FAIL(error, "the file is empty")) ||
            !facts_set(&options->facts, "buffer",
                       arena_printf(arena, "%s=%zu", name, g_bytes_get_size(bytes)), arena,
                       error)) {
            g_prefix_error(error, "--input %s: ", *bindings);
            return false;
        }
        g_hash_table_insert(inputs, name, bytes);
    }
    return true;
}

int command_compare(char **arguments)
{
    static const Format table = {"text", format_comparison, false};
    g_auto(Bench) bench = BENCH_DEFAULT;
    g_auto(GStrv) bindings = NULL;
    const GOptionEntry entries[] = {{"input", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&bindings,
                                     "Fill a buffer from a raw binary file", "NAME=FILE"},
                                    BENCH_OPTIONS(&bench),
                                    {0}};
    const CommandLine command = {
        "clvet compare", "FILE", "Run each kernel on every device, and explain differing results.",
        .entries = entries, .unlisted = (const char *const[]){"fail-on", NULL}};
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(GError) error = NULL;
    GHashTable *inputs = arena_table(arena, g_str_hash, g_str_equal);
    Options options;
    Output output;
    if (!options_parse(&options, &output, &command, arguments, arena, &error) ||
        !read_inputs(bindings, inputs, &options, sources, &error))
        return output_error("%s", error->message);
    if (g_strv_length(options.paths) != 1 || g_file_test(options.paths[0], G_FILE_TEST_IS_DIR))
        return output_error("'clvet compare' takes one file");
    if (output.format->write != format_text && output.format->write != format_json)
        return output_error("'clvet compare' writes text or json");
    if (options.fail_on)
        return output_error("'clvet compare' fails on differing results, so it takes no --fail-on");

    if (output.format->write == format_text)
        output.format = &table;
    output.verbose = FALSE;
    Inputs found = compare_file(&options, sources, inputs, &bench);
    return output_report(&output, &found, compare_found_difference(found.workspace.report), stdout);
}
