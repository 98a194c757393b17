/* A baseline lists findings before they are merged: a new statement that shares its cause with a
 * known one would otherwise be merged into it and pass. Only fingerprints are compared; the other
 * fields are for whoever reviews the file, which is sorted so that it changes little. */
#include "cli/baseline.h"

#include "analyzer/support/byte_order_mark.h"
#include "analyzer/support/error.h"
#include "cli/format/fingerprint.h"
#include "cli/format/format.h"
#include "cli/format/repository.h"
#include "cli/replace.h"
#include "rules/suppress.h"

#include <glib/gstdio.h>
#include <string.h>

#define VERSION_KEY "clvet_baseline"

enum {
    VERSION = 1
};

void baseline_clear(Baseline *baseline)
{
    g_free(baseline->read_path);
    g_free(baseline->write_path);
    g_clear_pointer(&baseline->known, g_hash_table_unref);
}

static bool read_fingerprints(const char *path, GHashTable *known, GError **error)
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
    const json_t *entries = json_object_get(json, "findings"), *entry = NULL;
    if (version > VERSION)
        return FAIL(error,
                    "it has version %" JSON_INTEGER_FORMAT
                    ", but this clvet reads version %d; upgrade clvet",
                    version, VERSION);
    if (version != VERSION || !json_is_array(entries))
        return FAIL(error, "not a baseline: it lacks '" VERSION_KEY "' or 'findings'");
    size_t index = 0;
    json_array_foreach(entries, index, entry)
    {
        const char *fingerprint = json_string_value(json_object_get(entry, "fingerprint"));
        if (!fingerprint)
            return FAIL(error, "finding %zu has no fingerprint", index + 1);
        g_hash_table_add(known, g_strdup(fingerprint));
    }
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
    baseline->known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!path || read_fingerprints(path, baseline->known, error))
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

static bool write_file(const char *path, const Report *report, GHashTable *fingerprints,
                       const char *root, GError **error)
{
    g_autoptr(GTree) sorted = g_tree_new((GCompareFunc)strcmp);
    for (guint i = 0; i < report->findings->len; i++) {
        Finding *finding = report->findings->pdata[i];
        if (is_acceptable(finding))
            g_tree_insert(sorted,
                          arena_printf(report->arena, "%s\n%s\n%s", finding->at.file,
                                       finding->kernel ? finding->kernel : "",
                                       (char *)g_hash_table_lookup(fingerprints, finding)),
                          finding);
    }
    json_t *entries = json_array();
    for (GTreeNode *node = g_tree_node_first(sorted); node; node = g_tree_node_next(node)) {
        const Finding *finding = g_tree_node_value(node);
        json_array_append_new(
            entries,
            json_pack("{so so ss so ss}", "file",
                      format_json_text(repository_path(root, finding->at.file, report->arena)),
                      "kernel", format_json_text(finding->kernel), "rule", finding->rule->name,
                      "message", format_json_text(finding->message), "fingerprint",
                      g_hash_table_lookup(fingerprints, finding)));
    }
    json_auto_t *json = json_pack("{si so}", VERSION_KEY, VERSION, "findings", entries);
    g_autoptr(GString) text = g_string_new(NULL);
    format_json_dump(json, text);
    return file_replace(path, text->str, text->len, error);
}

void baseline_apply(const Baseline *baseline, Report *report, Sources *sources)
{
    const char *path = baseline->write_path ? baseline->write_path : baseline->read_path;
    if (!path)
        return;
    Arena *arena = report->arena;
    g_autofree char *folder = g_path_get_dirname(path);
    const char *root = repository_root(folder, repository_root(".", folder, arena), arena);
    suppress_settle(report);
    GHashTable *fingerprints = fingerprints_of(report, sources, root);
    g_autoptr(GError) error = NULL;
    if (baseline->write_path && !write_file(path, report, fingerprints, root, &error)) {
        report_add_problem(report, (Position){0}, error->message);
        return;
    }
    Report *accepted = report_new(arena);
    GPtrArray *fresh = arena_list(arena);
    for (guint i = 0; i < report->findings->len; i++) {
        Finding *finding = report->findings->pdata[i];
        const bool is_known =
            baseline->write_path ||
            g_hash_table_contains(baseline->known, g_hash_table_lookup(fingerprints, finding));
        g_ptr_array_add(is_known && is_acceptable(finding) ? accepted->findings : fresh, finding);
    }
    report->findings = fresh;
    /* Counted as the user would have seen them. */
    accepted->is_whole = true;
    report_merge(accepted);
    report->baselined = accepted->findings->len;
}
