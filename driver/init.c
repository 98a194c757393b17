/* Reads the repository, solves each kernel file in a worker, and writes a file. */
#include "driver/init.h"

#include "analyzer/source/embedded.h"
#include "analyzer/support/error.h"
#include "analyzer/support/printable.h"
#include "driver/worker.h"
#include "project/includes.h"
#include "project/init/write.h"
#include "project/path.h"
#include "project/replace.h"

#include <string.h>

#define REMEDY "(u^ay^ay^ay)"
#define SOLUTION "(aya(uayayay))"

typedef struct {
    Project project;
    GArray *files; /* Surveyed */
} Survey;

static GBytes *solve(const Job *job, void *context)
{
    const Solution solution =
        solve_file(&((Survey *)context)->project, job->request.path, arena_new());
    GVariantBuilder remedies;
    g_variant_builder_init(&remedies, G_VARIANT_TYPE("a(uayayay)"));
    FOR_EACH (Remedy, remedy, solution.remedies)
        g_variant_builder_add(&remedies, REMEDY, remedy->kind, remedy->name,
                              remedy->value ? remedy->value : "",
                              remedy->reason ? remedy->reason : "");
    return g_variant_get_data_as_bytes(
        g_variant_new("(^aya(uayayay))", solution.failure ? solution.failure : "", &remedies));
}

static void take_solution(Job *job, GBytes *result, const char *failure, void *context)
{
    const Survey *survey = context;
    Arena *arena = survey->project.arena;
    g_autoptr(GVariant) all =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(SOLUTION), result, FALSE));
    g_autoptr(GVariantIter) remedies = NULL;
    const char *own = NULL, *name = NULL, *value = NULL, *reason = NULL;
    g_variant_get(all, "(^&aya(uayayay))", &own, &remedies);
    failure = failure ? failure : *own ? own : NULL;
    const Surveyed file = {job->request.path,
                           {arena_array(arena, sizeof(Remedy)), arena_strdup(arena, failure)}};
    for (guint kind = 0;
         g_variant_iter_next(remedies, "(u^&ay^&ay^&ay)", &kind, &name, &value, &reason);)
        remedies_add(file.solution.remedies,
                     (Remedy){kind % REMEDY_KINDS, arena_strdup(arena, name),
                              kind == REMEDY_DEFINE ? arena_strdup(arena, value) : NULL,
                              *reason ? arena_strdup(arena, reason) : NULL});
    g_array_append_val(survey->files, file);
}

static bool has_kernels(const Project *project, const char *path)
{
    const char *text = project_text(project, path);
    return !path_is_kernel_file(path) || text_kernel_names(text, strlen(text), project->arena)->len;
}

/* Solves the files with kernels, or else those without that none of the solved ones uses. */
static void solve_files(Survey *survey, bool with_kernels, unsigned at_once)
{
    const Project *project = &survey->project;
    Arena *arena = project->arena;
    Includes *includes = includes_new(arena);
    GHashTable *used = arena_table(arena, g_str_hash, g_str_equal);
    FOR_EACH (Surveyed, file, survey->files) {
        const Request request = solve_request(project, file->path, file->solution.remedies, arena);
        const GPtrArray *files = includes_of(includes, &request);
        for (guint i = 0; i < files->len && !file->solution.failure; i++)
            g_hash_table_add(used, files->pdata[i]);
    }
    GArray *jobs = arena_array(arena, sizeof(Job));
    const GPtrArray *const lists[] = {project->kernels, project->hosts};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (guint i = 0; i < lists[list]->len; i++) {
            const Job job = {.request.path = lists[list]->pdata[i]};
            if (has_kernels(project, job.request.path) == with_kernels &&
                !g_hash_table_contains(used, job.request.path))
                g_array_append_val(jobs, job);
        }
    workers_map(jobs, at_once, &(const Task){"surveying", solve, take_solution, survey, NULL});
}

static void summarise(const Survey *survey, const char *path, guint guesses, GString *out)
{
    guint total = 0, ready = 0;
    FOR_EACH (Surveyed, file, survey->files) {
        const bool counts = has_kernels(&survey->project, file->path);
        total += counts;
        ready += counts && !file->solution.failure;
        const char *remark = file->solution.failure;
        FOR_EACH (Remedy, remedy, file->solution.remedies)
            remark = !remark && remedy->kind == REMEDY_TEMPLATES ? remedy->reason : remark;
        if (!remark)
            continue;
        g_string_append(out, file->solution.failure ? "excluded " : "in ");
        append_printable(out, project_relative(&survey->project, file->path), -1);
        g_string_append(out, ": ");
        append_printable_line(out, remark);
    }
    if (survey->project.copies->len)
        g_string_append_printf(out, "host files left out as copies of kernel files: %u\n",
                               survey->project.copies->len);
    g_string_append(out, "wrote ");
    append_printable(out, path, -1);
    g_string_append_printf(out, ": %u of %u files with kernels compile", ready, total);
    if (guesses)
        g_string_append_printf(out, "; %u guess%s to review", guesses, guesses == 1 ? "" : "es");
    g_string_append(out, "\nnext, run 'clvet check'\n");
}

bool init_folder(const char *folder, const char *path, unsigned at_once, Sources *sources,
                 Report *report, GString *summary, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *root = path_absolute(folder, NULL, report->arena);
    Survey survey = {project_read(root, sources, report),
                     arena_array(report->arena, sizeof(Surveyed))};
    if (!survey.project.kernels->len && !survey.project.hosts->len)
        return FAIL(error, "found no OpenCL kernels in '%s', so nothing was written", folder);
    solve_files(&survey, true, at_once);
    solve_files(&survey, false, at_once);
    summarise(&survey, path, init_write(&survey.project, survey.files, text), summary);
    return file_replace(path, text->str, text->len, error);
}
