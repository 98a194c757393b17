/* A warning must not be wrong, so a kernel gets the benefit of the doubt wherever it may exist
 * without having been analysed: in an excluded file, in an inactive #if, or in a job that failed.
 */
#include "project/overrides.h"

#include "analyzer/source/embedded.h"
#include "project/config/glob.h"
#include "project/path.h"

#include <string.h>

typedef struct {
    const Inputs *inputs;
    const Config *config;
    Report *report;
    GPtrArray *files;     /* those under the configuration, checked or not */
    GHashTable *declared; /* path to the names of the kernels in its text, once asked for */
} Audit;

static bool was_checked_whole(const Options *options, const char *folder, Arena *arena)
{
    char *here[] = {".", NULL};
    for (char **given = *options->paths ? options->paths : here; *given; given++) {
        const char *path = path_absolute(*given, NULL, arena);
        if (strcmp(path, folder) == 0 || path_within(path, folder))
            return true;
    }
    return false;
}

static void add_files(const Audit *audit, const GPtrArray *paths)
{
    for (guint i = 0; i < paths->len; i++)
        if (workspace_config(&audit->inputs->workspace, paths->pdata[i]) == audit->config)
            g_ptr_array_add(audit->files, paths->pdata[i]);
}

static bool matches_a_file(const Audit *audit, const char *pattern)
{
    GArray *alone = arena_array(audit->report->arena, sizeof(Glob));
    globs_add(alone, audit->config->folder, pattern + (pattern[0] == '!'), audit->report->arena);
    return section_matches(&(const Section){.files = alone}, audit->files);
}

static bool declares(const Audit *audit, const char *path, const char *name)
{
    GPtrArray *names = g_hash_table_lookup(audit->declared, path);
    GBytes *text = names ? NULL : sources_read(audit->inputs->workspace.sources, path, NULL);
    if (text) {
        names = text_kernel_names(g_bytes_get_data(text, NULL), g_bytes_get_size(text),
                                  audit->report->arena);
        g_hash_table_insert(audit->declared, (void *)path, names);
    }
    return names && list_has(names, name);
}

/* `path` is the file that was checked, or NULL for any. */
static bool was_analysed(const Report *report, const char *name, const char *path)
{
    FOR_EACH_POINTER (const KernelReport, kernel, report->kernels)
        if (strcmp(kernel->name, name) == 0 && (!path || strcmp(kernel->file, path) == 0))
            return true;
    return false;
}

static bool is_excluded(const Config *config, const char *name)
{
    FOR_EACH (Section, section, config->overrides)
        if (section->is_excluded && list_has(section->kernels, name))
            return true;
    return false;
}

/* A job that leaves a name out has a sibling for that kernel alone, unless it is excluded. */
static bool may_match_a_kernel(const Audit *audit, const Section *section, const char *name)
{
    FOR_EACH (Job, job, audit->inputs->jobs) {
        const Request *request = &job->request;
        const char *const *names = request->kernels ? request->kernels : request->left_out;
        if (g_strv_contains(names, name) && section_matches(section, job->files) &&
            workspace_config(&audit->inputs->workspace, request->path) == audit->config &&
            (job->has_failed || is_excluded(audit->config, name) ||
             was_analysed(audit->report, name, request->path)))
            return true;
    }
    FOR_EACH_POINTER (const char, path, audit->files)
        if ((!section->files->len || globs_match(section->files, path)) &&
            declares(audit, path, name))
            return true;
    return false;
}

static void warn(Report *report, const Remark *written, const char *complaint)
{
    const Remark warning = {written->at,
                            arena_printf(report->arena, "'%s' %s", written->text, complaint)};
    g_array_append_val(report->warnings, warning);
}

static void review_section(const Audit *audit, const Section *section)
{
    FOR_EACH (Remark, pattern, section->written_files)
        if (!matches_a_file(audit, pattern->text))
            warn(audit->report, pattern, "matches no kernel file under this configuration");
    if (!section_matches(section, audit->files))
        return;
    FOR_EACH (Remark, name, section->written_kernels)
        if (!may_match_a_kernel(audit, section, name->text))
            warn(audit->report, name,
                 section->files->len ? "names no kernel in this override's files"
                 : was_analysed(audit->report, name->text, NULL)
                     ? "is in no checked file's own text, so this override needs 'files' too"
                     : "names no kernel under this configuration");
}

static void review_config(const Inputs *inputs, const Config *config)
{
    Report *report = inputs->workspace.report;
    const Audit audit = {inputs, config, report, arena_list(report->arena),
                         arena_table(report->arena, g_str_hash, g_str_equal)};
    FOR_EACH (Job, job, inputs->jobs)
        add_files(&audit, job->files);
    add_files(&audit, inputs->summary.excluded);
    add_files(&audit, inputs->summary.failed);
    FOR_EACH (Section, section, config->overrides)
        review_section(&audit, section);
}

static int compare_places(const void *a, const void *b)
{
    return position_compare(((const Remark *)a)->at, ((const Remark *)b)->at);
}

void overrides_review(const Inputs *inputs)
{
    const Workspace *workspace = &inputs->workspace;
    if (!inputs->is_whole || workspace->options->kernels)
        return;
    FOR_EACH_ENTRY (folder, value, workspace->configs) {
        const Config *config = value;
        if (config->folder == folder && !config->error.text && config->overrides->len &&
            was_checked_whole(workspace->options, folder, workspace->report->arena))
            review_config(inputs, config);
    }
    g_array_sort(workspace->report->warnings, compare_places);
}
