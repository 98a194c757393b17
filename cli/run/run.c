/* `clvet run`: records a program, then checks each kernel that it launched. The configuration gives
 * rules, exclusions and facts about the device; the program gives all the rest. */
#include "cli/baseline.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/run/save.h"
#include "cli/terminal.h"
#include "cli/verify.h"
#include "cli/worker.h"
#include "runtime_verify/capture/record.h"

#include <string.h>
#include <sys/wait.h>

enum {
    LAUNCHES_IN_A_JOB = 12 /* they share a compilation, and a worker's time limit */
};

typedef struct {
    Baseline baseline;
    Verification verification;
    gboolean writes_config;
    char *sources_folder;
} Extras;

static void extras_clear(Extras *extras)
{
    baseline_clear(&extras->baseline);
    verification_clear(&extras->verification);
    g_free(extras->sources_folder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Extras, extras_clear)

typedef struct {
    Workspace workspace;
    Inputs inputs;
    GArray *kernels;  /* Analysed */
    GPtrArray *notes; /* strings */
} Plan;

/* The first job that `clvet check` would give the kernel, or NULL if it would leave it out. */
static const Job *configured_job(const Plan *plan, const char *file, const char *name)
{
    GArray *jobs = arena_array(plan->workspace.report->arena, sizeof(Job));
    g_hash_table_remove_all(plan->workspace.planned);
    if (workspace_excludes(&plan->workspace, file) ||
        !workspace_add_jobs(&plan->workspace, file, jobs))
        return NULL;
    FOR_EACH (Job, job, jobs)
        if ((!job->request.kernels || g_strv_contains(job->request.kernels, name)) &&
            !(job->request.left_out && g_strv_contains(job->request.left_out, name)))
            return job;
    return NULL;
}

static void add_jobs(const Plan *plan, Job job, const GArray *sample)
{
    Arena *arena = plan->workspace.report->arena;
    for (guint first = 0; first < sample->len; first += LAUNCHES_IN_A_JOB) {
        job.request.launches = g_array_append_vals(arena_array(arena, sizeof(HostLaunch)),
                                                   &g_array_index(sample, HostLaunch, first),
                                                   MIN(sample->len - first, LAUNCHES_IN_A_JOB));
        g_array_append_val(plan->inputs.jobs, job);
    }
}

static void plan_kernel(const Plan *plan, const Launched *kernel, const GArray *originals)
{
    Arena *arena = plan->workspace.report->arena;
    const Rebuilt rebuilt = rebuild(kernel, originals, plan->workspace.sources, arena);
    char *file = (char *)(rebuilt.home ? rebuilt.home->original->file : rebuilt.path);
    const Job *configured = configured_job(plan, file, kernel->name);
    if (!configured) {
        if (!g_ptr_array_find_with_equal_func(plan->inputs.account.excluded, file, g_str_equal,
                                              NULL))
            g_ptr_array_add(plan->inputs.account.excluded, file);
        return;
    }
    const Analysed analysed = {rebuilt, configured->request.build,
                               launches_sample(kernel->launches, arena)};
    g_array_append_val(plan->kernels, analysed);
    BuildOptions *build = build_options_new(arena);
    build_options_extend(build, rebuilt.build);
    build_options_extend(build, plan->workspace.options->build);
    g_ptr_array_extend(build->absent, configured->request.build->absent, NULL, NULL);
    GPtrArray *files = arena_list(arena);
    g_ptr_array_add(files, file);
    Job job = {configured->request, configured->selection, .files = files};
    job.request.sources = rebuilt.sources;
    job.request.path = rebuilt.path;
    job.request.build = build;
    job.request.kernels =
        arena_copy(arena, (const char *[]){kernel->name, NULL}, 2, sizeof(char *));
    job.request.left_out = NULL;
    /* A comment can be needed by launches that this run did not make. */
    job.selection.enabled[rule_index(&rule_unused_suppression)] = false;
    add_jobs(plan, job, analysed.sample);
}

static Plan plan_all(const Options *options, const Recording *recording, Sources *sources,
                     Report *report)
{
    static const char untraced[] = "its program came as a binary whose source this run never saw; "
                                   "clear or turn off the program's cache";
    Arena *arena = report->arena;
    const Plan plan = {
        workspace_new(options, sources, report),
        {arena_array(arena, sizeof(Job)),
         {arena_list(arena), arena_list(arena), arena_list(arena), arena_list(arena)},
         false},
        arena_array(arena, sizeof(Analysed)),
        arena_list(arena)};
    const GArray *originals = trace_originals(options->paths, arena);
    FOR_EACH (Launched, kernel, recording->kernels) {
        if (options->kernels &&
            !g_strv_contains((const char *const *)options->kernels, kernel->name))
            continue;
        if (kernel->units)
            plan_kernel(&plan, kernel, originals);
        else
            report_add_problem(report, (Position){0},
                               arena_printf(arena, "kernel '%s' was not checked: %s", kernel->name,
                                            kernel->obstacle ? kernel->obstacle : untraced));
    }
    return plan;
}

static void check_found(GArray *jobs, Report *report)
{
    FOR_EACH (Job, job, jobs)
        if (!job->has_kernels && !job->has_failed) {
            job->has_failed = true;
            report_add_problem(report, (Position){.file = job->files->pdata[0]},
                               arena_printf(report->arena,
                                            "kernel '%s' was not checked: it seems to depend on "
                                            "macros of the device, which -D can supply",
                                            job->request.kernels[0]));
        }
}

static void admit_sampling(const Plan *plan, const Analysed *analysed)
{
    const Report *report = plan->workspace.report;
    const Launched *kernel = analysed->rebuilt.kernel;
    if (analysed->sample->len == kernel->launches->len && !kernel->has_more)
        return;
    const char *total = kernel->has_more
                            ? arena_printf(report->arena, "%d or more", LISTED_LAUNCHES)
                            : arena_printf(report->arena, "%u", kernel->launches->len);
    g_ptr_array_add(plan->notes,
                    arena_printf(report->arena,
                                 "kernel '%s' had %s distinct launches; analysed a sample of %u "
                                 "that holds the extremes of each size and scalar",
                                 kernel->name, total, analysed->sample->len));
    for (guint k = 0; k < report->kernels->len; k++) {
        KernelReport *entry = report->kernels->pdata[k];
        if (!analysed_launch(analysed, entry))
            continue;
        entry->verdict = entry->verdict == VERDICT_PROVED ? VERDICT_CHECKED : entry->verdict;
        json_array_append_new(json_object_get(entry->details, "assumes"),
                              json_sprintf("%u of the %s distinct launches stand for all",
                                           analysed->sample->len, total));
    }
}

/* <generated-1a2b3c4d> becomes generated-1a2b3c4d.cl. */
static void save_sources(const char *folder, const GArray *kernels, Report *report)
{
    g_autoptr(GError) error = NULL;
    g_mkdir_with_parents(folder, 0777); /* if this fails, so does the first file */
    FOR_EACH (Analysed, kernel, kernels) {
        const char *name = strrchr(kernel->rebuilt.path, '<') + 1;
        GBytes *text = kernel->rebuilt.text;
        if (!error)
            g_file_set_contents(
                arena_printf(report->arena, "%s/%.*s.cl", folder, (int)strlen(name) - 1, name),
                g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text), &error);
    }
    if (error)
        report_add_problem(report, (Position){0}, error->message);
}

static void print_notes(const GPtrArray *notes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < notes->len; i++) {
        terminal_append(g_string_append(text, "clvet: note: "), notes->pdata[i], -1);
        g_string_append_c(text, '\n');
    }
    terminal_write(text, NULL, stderr, NULL);
}

static int check_recording(const Options *options, const Recording *recording, Extras *extras)
{
    if (!recording->kernels->len)
        return command_fail(
            "no kernel launch was seen, so nothing was checked: %s",
            recording->saw_layer
                ? "the program used OpenCL, but found no device, stopped early or launched nothing"
                : "either the program never calls OpenCL, or no driver is installed, or its "
                  "libOpenCL has no layers (use ocl-icd 2.3 or later, not a vendor's or a static "
                  "one), or it clears OPENCL_LAYERS");
    g_autoptr(Sources) sources = sources_new();
    Report *report = report_new(options->arena);
    Plan plan = plan_all(options, recording, sources, report);
    workers_run(plan.inputs.jobs, (unsigned)options->jobs, report);
    check_found(plan.inputs.jobs, report);
    check_names(options, report);
    FOR_EACH (Analysed, kernel, plan.kernels)
        admit_sampling(&plan, kernel);
    if (extras->sources_folder)
        save_sources(extras->sources_folder, plan.kernels, report);
    if (extras->writes_config)
        save_config(&plan.workspace, plan.kernels, plan.notes);
    baseline_apply(&extras->baseline, report, sources);
    report_merge(report);
    verify_report(&extras->verification, plan.inputs.jobs, report);
    jobs_merge_kernels(report);
    print_notes(plan.notes);
    return check_present(options, report, sources, inputs_account(&plan.inputs, options->arena),
                         stderr);
}

/* The program's failure wins over clvet's own status. */
static int final_status(const char *program, int status, int own)
{
    if (WIFSIGNALED(status)) {
        command_fail("'%s' was stopped by a signal (%s)", program, g_strsignal(WTERMSIG(status)));
        return 128 + WTERMSIG(status);
    }
    if (WEXITSTATUS(status))
        command_fail("'%s' exited with status %d", program, WEXITSTATUS(status));
    return WEXITSTATUS(status) ? WEXITSTATUS(status) : own;
}

static bool states_launch(const LaunchFacts *facts)
{
    return facts->global_size.count || facts->local_size.count || facts->groups.count ||
           facts->global_offset.count || facts->arguments || facts->buffers || facts->aliases ||
           facts->assumptions;
}

/* Whether none of the program's own options was taken for one of clvet's. */
static bool ends_with_command(char **arguments, char **command)
{
    return g_strv_equal((const char *const *)arguments + g_strv_length(arguments) -
                            g_strv_length(command),
                        (const char *const *)command);
}

int command_run(char **arguments)
{
    g_auto(Extras) extras = {.verification = {.bench = BENCH_DEFAULT}};
    const GOptionEntry entries[] = {{"write-config", 0, 0, G_OPTION_ARG_NONE, &extras.writes_config,
                                     "Add the observed defines and launches to " CONFIG_NAME, NULL},
                                    {"save-sources", 0, 0, G_OPTION_ARG_FILENAME,
                                     (void *)&extras.sources_folder,
                                     "Write the text of each program that was checked", "FOLDER"},
                                    BASELINE_OPTIONS(&extras.baseline),
                                    VERIFY_OPTIONS(&extras.verification),
                                    {0}};
    const CommandLine command = {
        "clvet run", "-- PROGRAM [ARGUMENT...]",
        "Run a program and check the launches that it makes. The report goes to standard error.",
        entries};
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Options options;
    if (!options_parse(&options, &command, arguments, arena, &error) ||
        !baseline_load(&extras.baseline, &error))
        return command_fail("%s", error->message);
    if (!*options.paths || !ends_with_command(arguments, options.paths))
        return command_fail("name a program after '--': clvet run [OPTION...] -- PROGRAM...");
    if (states_launch(&options.facts))
        return command_fail("the program states its own launches; of the launch options, only "
                            "--sub-group-size and --lockstep apply");
    Recording recording;
    const bool is_recorded = recording_make(&recording, options.paths, arena, &error);
    const int own = is_recorded ? check_recording(&options, &recording, &extras)
                                : command_fail("%s", error->message);
    return final_status(options.paths[0], recording.status, own);
}
