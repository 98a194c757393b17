/* `clvet compare`: analyses a file to find a launch for each kernel, runs that on every device, and
 * says why the results differ. */
#include "cli/check.h"
#include "cli/commands.h"
#include "driver/worker.h"
#include "project/inputs.h"
#include "report/output.h"
#include "runtime_verify/prepare.h"
#include "runtime_verify/verify.h"

#include "analyzer/support/error.h"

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
        GBytes *bytes = sources_read(
            sources, arena_adopt(arena, g_canonicalize_filename(path, NULL), g_free), error);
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

/* Adds the kernel's plan, or as a string the reason that it has none. */
static void add_plan(const Subject *subject, json_t *list, G_GNUC_UNUSED const void *context)
{
    g_autoptr(GError) error = NULL;
    json_t *plan = comparison_plan(subject, &error);
    json_array_append_new(list, plan ? json_incref(plan) : json_string(error->message));
}

/* The plans come in the order of the report's kernels. */
static bool compare_kernels(Bench *bench, const json_t *plans, Report *report, GError **error)
{
    if (json_array_size(plans) != report->kernels->len)
        return FAIL(error, "the file changed while it was analysed");
    for (guint k = 0; k < report->kernels->len; k++) {
        const KernelReport *kernel = report->kernels->pdata[k];
        const json_t *plan = json_array_get(plans, k);
        const char *excuse = json_string_value(plan);
        json_t *comparison = excuse ? NULL : comparison_explain(bench, plan, report->arena, error);
        if (!excuse && !comparison)
            return false;
        if (!excuse && !json_array_size(json_object_get(comparison, "devices")))
            return FAIL(error, NO_DEVICE_ADVICE);
        if (excuse || !field_number(comparison, "compared"))
            report_add_problem(report, kernel->at,
                               arena_printf(report->arena, "kernel '%s' was not compared: %s",
                                            kernel->name,
                                            excuse ? excuse : "no device finished it"));
        if (comparison)
            json_object_set(kernel->details, "comparison", comparison);
    }
    return true;
}

static void append_line(GString *out, const char *text)
{
    terminal_append(out, text, -1);
    g_string_append_c(out, '\n');
}

static void append_comparison(GString *out, const Presentation *how, const KernelReport *kernel,
                              Arena *arena)
{
    const json_t *comparison = json_object_get(kernel->details, "comparison"),
                 *notes = json_object_get(comparison, "notes");
    const int compared = (int)field_number(comparison, "compared");
    const char *verdict =
        json_array_size(notes) ? "gives differing results"
        : compared > 1 ? arena_printf(arena, "gives identical results on %d devices", compared)
        : compared ? "gives the same results under every schedule, on the one device that ran it"
                   : "finished on no device";
    if (!comparison)
        return;
    format_place(out, how, kernel->at);
    append_line(out, arena_printf(arena, "kernel '%s' %s", kernel->name, verdict));
    const GPtrArray *table = cells_table(json_object_get(comparison, "devices"), arena);
    for (guint i = 0; i < table->len; i++)
        append_line(out, table->pdata[i]);
    for (size_t i = 0; i < json_array_size(notes); i++)
        append_line(
            out, arena_printf(arena, "  cause: %s", json_string_value(json_array_get(notes, i))));
}

static int present(const Options *options, const Report *report, Sources *sources,
                   const FileSummary *summary)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    Presentation how = {.sources = sources,
                        .display = display_new(options->paths, options->arena),
                        .summary = summary,
                        .colour = options_want_colour(options, stderr)};
    const bool is_table = options->format->write == format_text && report->kernels->len;
    bool differs = false;
    format_problems(report, &how, out);
    terminal_write(out, NULL, stderr, NULL);
    g_string_truncate(out, 0);
    how.colour = options_want_colour(options, options->output ? NULL : stdout);
    for (guint k = 0; k < report->kernels->len; k++) {
        const KernelReport *kernel = report->kernels->pdata[k];
        differs |= json_is_false(
            json_object_get(json_object_get(kernel->details, "comparison"), "identical"));
        if (is_table)
            append_comparison(out, &how, kernel, options->arena);
    }
    if (!is_table)
        options->format->write(report, &how, out);
    if (!terminal_write(out, options->output, stdout, &error))
        return command_fail("%s", error->message);
    if (report_failed(report))
        return EXIT_TROUBLE;
    return differs && !options->exit_zero ? EXIT_FINDINGS : EXIT_CLEAN;
}

int command_compare(char **arguments)
{
    g_auto(Bench) bench = BENCH_DEFAULT;
    g_auto(GStrv) bindings = NULL;
    const GOptionEntry entries[] = {{"input", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&bindings,
                                     "Fill a buffer from a raw binary file", "NAME=FILE"},
                                    BENCH_OPTIONS(&bench),
                                    {0}};
    const CommandLine command = {"clvet compare", "FILE",
                                 "Run each kernel on every device, and explain differing results.",
                                 .entries = entries};
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(GError) error = NULL;
    GHashTable *inputs = arena_table(arena, g_str_hash, g_str_equal);
    Options options;
    if (!options_parse(&options, &command, arguments, arena, &error) ||
        !read_inputs(bindings, inputs, &options, sources, &error))
        return command_fail("%s", error->message);
    if (g_strv_length(options.paths) != 1 || g_file_test(options.paths[0], G_FILE_TEST_IS_DIR))
        return command_fail("'clvet compare' takes one file");
    if (options.format->write != format_text && options.format->write != format_json)
        return command_fail("'clvet compare' writes text or json");

    Report *report = report_new(arena);
    Inputs found = inputs_find(&options, sources, report);
    workers_run(found.jobs, (unsigned)options.jobs, report);
    check_names(&options, report);
    report_merge(report);
    if (!report_failed(report) && !report->kernels->len)
        report_add_problem(report, (Position){0}, "found no kernel to compare");
    const json_t *plans =
        report_failed(report)
            ? NULL
            : experiments_prepare(found.jobs, &(const Preparer){add_plan, NULL, inputs}, report);
    if (!report_failed(report) && !compare_kernels(&bench, plans, report, &error))
        report_add_problem(report, (Position){0}, error->message);
    return present(&options, report, sources, inputs_summary(&found, arena));
}
