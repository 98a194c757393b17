/* `clvet check`: finds the files, runs a worker on each, and prints one report. */
#include "cli/check.h"

#include "analyzer/support/error.h"
#include "cli/commands.h"
#include "driver/cache/cache.h"
#include "driver/fix/apply.h"
#include "project/inputs.h"
#include "project/overrides.h"
#include "report/baseline.h"
#include "report/output.h"
#include "runtime_verify/verify.h"

#include <string.h>
#include <unistd.h>

static bool every_kernel_lacks(const Report *report, const char *what)
{
    for (guint k = 0; k < report->kernels->len; k++)
        if (!g_ptr_array_find_with_equal_func(
                ((KernelReport *)report->kernels->pdata[k])->unmatched, what, g_str_equal, NULL))
            return false;
    return true;
}

/* An option may name what only some kernels have. One that names what none has is a mistake. */
void check_names(const Options *options, Report *report)
{
    const bool all_compiled = !report_failed(report);
    for (char **name = options->kernels; all_compiled && name && *name; name++) {
        bool found = false;
        for (guint k = 0; k < report->kernels->len; k++)
            found |= strcmp(((KernelReport *)report->kernels->pdata[k])->name, *name) == 0;
        if (!found)
            report_add_problem(report, (Position){0},
                               arena_printf(report->arena, "no kernel is named '%s'", *name));
    }
    /* A configuration also speaks of files that this run does not check. */
    const LaunchFacts *facts = &options->facts;
    const GPtrArray *unmatched = report->kernels->len && (facts->arguments || facts->buffers ||
                                                          facts->assumptions || facts->aliases)
                                     ? ((KernelReport *)report->kernels->pdata[0])->unmatched
                                     : NULL;
    for (guint i = 0; unmatched && i < unmatched->len; i++)
        if (every_kernel_lacks(report, unmatched->pdata[i]))
            report_add_problem(report, (Position){0},
                               arena_printf(report->arena, "no kernel that was checked has %s",
                                            (char *)unmatched->pdata[i]));
}

int check_present(const Options *options, const Report *report, Sources *sources,
                  const FileSummary *summary, FILE *stream)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GString) problems = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    Presentation how = {sources, display_new(options->paths, options->arena), summary,
                        options_want_colour(options, stderr), options->verbose};
    format_problems(report, &how, problems);
    terminal_write(problems, NULL, stderr, NULL);
    how.colour = options_want_colour(options, options->output ? NULL : stream);
    options->format->write(report, &how, out);
    if (!terminal_write(out, options->output, stream, &error))
        return command_fail("%s", error->message);
    if (report_failed(report))
        return EXIT_TROUBLE;
    return report->findings->len && !options->exit_zero ? EXIT_FINDINGS : EXIT_CLEAN;
}

typedef struct {
    Sources *sources;
    Report *report;
    Inputs inputs;
} Run;

/* `problem` is one that an earlier step met, or NULL. */
static Run check_files(const Options *options, const Baseline *baseline, const Cache *cache,
                       const char *problem)
{
    Sources *sources = arena_adopt(options->arena, sources_new(), (GDestroyNotify)sources_free);
    Report *report = report_new(options->arena);
    const Inputs inputs = inputs_find(options, sources, report);
    cache_run(cache, inputs.jobs, (unsigned)options->jobs, report);
    check_names(options, report);
    overrides_review(&inputs);
    report->is_whole = inputs.is_whole;
    if (problem)
        report_add_problem(report, (Position){0}, problem);
    baseline_warn_of_stale(baseline, baseline_apply(baseline, report, sources), &inputs, report);
    jobs_merge_kernels(report);
    report_merge(report);
    return (Run){sources, report, inputs};
}

static bool is_coherent(const Options *options, const Fixing *fixing, const Baseline *baseline,
                        const Verification *verification, GError **error)
{
    if (verification->bench.devices && !verification->runs)
        return FAIL(error, "--device needs --verify");
    if (g_strv_contains((const char *const *)options->paths, ""))
        return FAIL(error, "a path is empty");
    if (fixing->writes && !fixing->shows && options_read_stdin(options))
        return FAIL(error, "--fix cannot change standard input; --diff prints the changes");
    if (fixing->shows && options->format->write != format_text)
        return FAIL(error, "--diff prints a patch and no report, so it cannot go with --format %s",
                    options->format->name);
    return !(fixing->shows && baseline->write_path) ||
           FAIL(error, "--diff changes nothing, so it cannot go with --write-baseline");
}

/* Only for someone at a terminal. Whether there is a fix takes more analysis to tell. */
static void suggest_fixing(const Options *options, const Report *report)
{
    guint fixable = 0;
    for (guint i = 0; i < report->findings->len; i++)
        fixable += ((const Finding *)report->findings->pdata[i])->rule->propose != NULL;
    if (fixable && isatty(STDOUT_FILENO) && !options->output &&
        options->format->write == format_text && !options_read_stdin(options))
        fprintf(stderr, "--fix may cure %u of these; --diff shows how\n", fixable);
}

int command_check(char **arguments)
{
    g_auto(Baseline) baseline = {0};
    Fixing fixing = {0};
    g_auto(Cache) cache = {0};
    g_auto(Verification) verification = {.bench = BENCH_DEFAULT};
    const GOptionEntry entries[] = {CACHE_OPTIONS(&cache),
                                    OPTION_HEADING("Fixes and baselines"),
                                    FIX_OPTIONS(&fixing),
                                    BASELINE_OPTIONS(&baseline),
                                    OPTION_HEADING("Devices"),
                                    VERIFY_OPTIONS(&verification),
                                    {0}};
    const CommandLine command = {"clvet check", "[PATH...]",
                                 "Analyse the OpenCL kernels in files or folders, by default the "
                                 "current one. '-' is standard input.",
                                 .entries = entries};
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Options options;
    if (!options_parse(&options, &command, arguments, arena, &error) ||
        !is_coherent(&options, &fixing, &baseline, &verification, &error) ||
        !baseline_load(&baseline, &error) || !cache_open(&cache, &error))
        return command_fail("%s", error->message);

    /* A new baseline would accept the findings before they could be fixed. */
    const bool postpones_baseline = fixing.writes && baseline.write_path;
    Run run =
        check_files(&options, postpones_baseline ? &(const Baseline){0} : &baseline, &cache, NULL);
    if (fixing.writes || fixing.shows) {
        const int status = fixing_run(&fixing, &options, run.inputs.jobs, run.report, run.sources);
        if (fixing.shows)
            return status;
        if (status != EXIT_CLEAN || postpones_baseline)
            run = check_files(&options, &baseline, &cache,
                              status == EXIT_TROUBLE ? "not every fix could be made" : NULL);
    }
    verify_report(&verification, run.inputs.jobs, run.report);
    const int status = check_present(&options, run.report, run.sources,
                                     inputs_summary(&run.inputs, arena), stdout);
    if (!fixing.writes)
        suggest_fixing(&options, run.report);
    return status;
}
