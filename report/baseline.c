/* Reads and writes a baseline's file, and applies it to a report. baseline_entries.c says what an
 * entry accepts. */
#include "report/baseline.h"

#include "analyzer/support/byte_order_mark.h"
#include "analyzer/support/error.h"
#include "project/includes.h"
#include "project/path.h"
#include "project/replace.h"
#include "report/baseline_entries.h"
#include "report/format.h"
#include "report/repository.h"
#include "rules/suppress.h"

#include <glib/gstdio.h>
#include <string.h>

#define VERSION_KEY "clvet_baseline"

enum {
    VERSION = 2
};

void baseline_clear(Baseline *baseline)
{
    g_free(baseline->read_path);
    g_free(baseline->write_path);
    json_decref(baseline->entries);
}

static bool read_file(Baseline *baseline, const char *path, GError **error)
{
    g_autoptr(Sources) files = sources_new();
    GBytes *bytes = sources_read(files, path, error);
    if (!bytes)
        return false;
    gsize size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    const size_t mark = byte_order_mark_length(text, size);
    json_error_t why;
    json_auto_t *json = json_loadb(size ? text + mark : "", size - mark, 0, &why);
    if (!json)
        return FAIL(error, "not a baseline: line %d: %s", why.line, why.text);
    const json_int_t version = json_integer_value(json_object_get(json, VERSION_KEY));
    json_t *entries = json_object_get(json, "findings");
    if (version > VERSION)
        return FAIL(error,
                    "it has version %" JSON_INTEGER_FORMAT
                    ", but this clvet reads up to version %d; upgrade clvet",
                    version, VERSION);
    if (version < 1 || !json_is_array(entries))
        return FAIL(error, "not a baseline: it lacks '" VERSION_KEY "' or 'findings'");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (version == 1 ? !json_is_string(json_object_get(entry, "fingerprint"))
                         : !json_is_object(json_object_get(entry, "fingerprints")))
            return FAIL(error, "finding %zu has no %s", i + 1,
                        version == 1 ? "fingerprint" : "fingerprints");
    }
    baseline->entries = json_incref(entries);
    baseline->version = version;
    return true;
}

bool baseline_load(Baseline *baseline, GError **error)
{
    GStatBuf status;
    const bool replaces = baseline->write_path && g_stat(baseline->write_path, &status) == 0 &&
                          (status.st_size || !S_ISREG(status.st_mode));
    const char *path = replaces ? baseline->write_path : baseline->read_path;
    if (baseline->read_path && baseline->write_path)
        return FAIL(error, "give --baseline or --write-baseline, not both");
    if (!path || read_file(baseline, path, error))
        return true;
    g_prefix_error(error,
                   replaces ? "will not overwrite %s: " : "cannot use the baseline %s: ", path);
    return false;
}

/* A file that does not compile was not checked, and no baseline makes that pass. */
static bool is_acceptable(const Finding *finding)
{
    return finding->rule != &rule_compile_error;
}

static const char *root_of(const char *path, Arena *arena)
{
    const char *folder = arena_adopt(arena, g_path_get_dirname(path), g_free);
    return repository_root(folder, repository_root(".", folder, arena), arena);
}

static bool write_file(const char *path, Report *report, Sources *sources)
{
    Report *acceptable = report_new(report->arena);
    for (guint i = 0; i < report->findings->len; i++)
        if (is_acceptable(report->findings->pdata[i]))
            g_ptr_array_add(acceptable->findings, report->findings->pdata[i]);
    json_auto_t *json = json_pack("{si so}", VERSION_KEY, VERSION, "findings",
                                  entries_new(acceptable, sources, root_of(path, report->arena)));
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    format_json_dump(json, text);
    if (!file_replace(path, text->str, text->len, &error))
        report_add_problem(report, (Position){0}, error->message);
    return !error;
}

/* Takes the `known` findings out of the report, or all if that is NULL. */
static void take_out(Report *report, GHashTable *known)
{
    Report *accepted = report_new(report->arena);
    GPtrArray *fresh = arena_list(report->arena);
    FOR_EACH_POINTER (Finding, finding, report->findings) {
        const bool is_known = !known || g_hash_table_contains(known, finding);
        g_ptr_array_add(is_known && is_acceptable(finding) ? accepted->findings : fresh, finding);
    }
    report->findings = fresh;
    /* Counted as the user would have seen them. */
    accepted->is_whole = true;
    report_merge(accepted);
    report->baselined += accepted->findings->len;
}

GPtrArray *baseline_apply(const Baseline *baseline, Report *report, Sources *sources)
{
    const char *path = baseline->write_path ? baseline->write_path : baseline->read_path;
    Arena *arena = report->arena;
    if (!path)
        return arena_list(arena);
    suppress_settle(report);
    if (baseline->write_path && !(report_failed(report) && json_array_size(baseline->entries))) {
        if (write_file(path, report, sources))
            take_out(report, NULL);
        return arena_list(arena);
    }
    if (baseline->write_path)
        report_add_problem(
            report, (Position){0},
            arena_printf(arena, "%s is left as it was, since not everything could be checked",
                         path));
    const Matches matches = (baseline->version == 1 ? entries_match_v1 : entries_match)(
        baseline->entries, report, sources, root_of(path, arena));
    take_out(report, matches.known);
    return matches.unmatched;
}

static bool has_kernel(const Report *report, const Job *job, const char *name)
{
    FOR_EACH_POINTER (const KernelReport, kernel, report->kernels)
        if (g_strcmp0(kernel->name, name) == 0 && strcmp(kernel->file, job->request.path) == 0)
            return true;
    return false;
}

static bool runs_rule(const Job *job, const char *name)
{
    for (unsigned i = 0; i < RULE_COUNT; i++)
        if (strcmp(rule_at(i)->name, name) == 0)
            return job->selection.enabled[i];
    return false;
}

/* A finding in a header may come from a kernel that this run did not see. */
static bool was_looked_for(const json_t *entry, const char *root, const Inputs *inputs,
                           const Report *report, Includes *includes)
{
    const char *file = entry_text(entry, "file"),
               *kernel = json_string_value(json_object_get(entry, "kernel"));
    FOR_EACH (Job, job, inputs->jobs) {
        if (!runs_rule(job, entry_text(entry, "rule")) ||
            (kernel ? !request_selects(&job->request, kernel) : job->request.kernels != NULL))
            continue;
        const GPtrArray *files =
            has_kernel(report, job, kernel) ? includes_of(includes, &job->request) : job->files;
        for (guint i = 0; i < files->len; i++)
            if (strcmp(repository_path(root, files->pdata[i], report->arena), file) == 0)
                return true;
    }
    return false;
}

/* Whether a file is gone from a folder that this run checked. */
static bool was_deleted(const char *file, const char *root, const Inputs *inputs, Arena *arena)
{
    char *here[] = {".", NULL}, **named = inputs->workspace.options->paths;
    const char *path = path_absolute(file, path_absolute(root, NULL, arena), arena);
    if (!inputs->is_whole || g_file_test(path, G_FILE_TEST_EXISTS))
        return false;
    for (char **folder = *named ? named : here; *folder; folder++)
        if (!g_str_has_prefix(repository_path(*folder, path, arena), "../"))
            return true;
    return false;
}

/* Warns of each unmatched entry whose finding these inputs would have shown. */
static void warn_of_stale(const Baseline *baseline, const GPtrArray *unmatched,
                          const Inputs *inputs, Report *report)
{
    if (!unmatched->len || report_failed(report))
        return;
    Arena *arena = report->arena;
    const char *root = root_of(baseline->read_path, arena);
    Includes *includes = includes_new(arena);
    GHashTable *seen = arena_table(arena, g_str_hash, g_str_equal);
    FOR_EACH_POINTER (const json_t, entry, unmatched) {
        const char *file = entry_text(entry, "file"), *kernel = entry_text(entry, "kernel");
        char *text = arena_printf(
            arena,
            "an entry no longer matches, and --write-baseline would drop it: %s: %s%s%s [%s]", file,
            kernel, *kernel ? ": " : "", entry_text(entry, "message"), entry_text(entry, "rule"));
        const Remark warning = {{.file = path_absolute(baseline->read_path, NULL, arena)}, text};
        if (g_hash_table_add(seen, text) && (was_deleted(file, root, inputs, arena) ||
                                             was_looked_for(entry, root, inputs, report, includes)))
            g_array_append_val(report->warnings, warning);
    }
}

/* A repository names this file, so it must lie where the repository's other files may. */
static void apply_configured(const char *path, const Inputs *inputs)
{
    const Workspace *workspace = &inputs->workspace;
    Report *report = workspace->report;
    g_auto(Baseline) baseline = {.read_path = g_strdup(path)};
    g_autoptr(GError) error = NULL;
    if (boundary_may_read(sources_boundary(workspace->sources), path, &error) &&
        read_file(&baseline, path, &error))
        baseline_settle(&baseline, inputs);
    else
        report_add_problem(
            report, (Position){.file = path},
            arena_printf(report->arena, "cannot use this baseline: %s", error->message));
}

void baseline_settle(const Baseline *baseline, const Inputs *inputs)
{
    const Workspace *workspace = &inputs->workspace;
    Report *report = workspace->report;
    if (baseline->read_path || baseline->write_path) {
        warn_of_stale(baseline, baseline_apply(baseline, report, workspace->sources), inputs,
                      report);
        return;
    }
    GPtrArray *paths = arena_list(report->arena);
    FOR_EACH (Job, job, inputs->jobs) {
        const char *path = workspace_config(workspace, job->request.path)->baseline;
        if (path)
            list_add_once(paths, path);
    }
    FOR_EACH_POINTER (const char, path, paths)
        apply_configured(path, inputs);
}
