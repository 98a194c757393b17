/* GitLab's Code Quality report. A file that could not be checked gets an entry too, or a merge
 * request would show its findings as fixed and nothing else. */
#include "report/format.h"

#include "report/fingerprint.h"
#include "report/repository.h"

static json_t *entry(const char *name, const char *severity, const char *fingerprint,
                     const char *path, Remark remark)
{
    return json_pack("{so ss ss ss s{so s{si}}}", "description", json_text(remark.text),
                     "check_name", name, "fingerprint", fingerprint, "severity", severity,
                     "location", "path", json_text(path), "lines", "begin",
                     (int)MAX(remark.at.line, 1));
}

static const char *severity_of(const Finding *finding)
{
    if (finding->rule == &rule_compile_error)
        return "blocker";
    return finding->severity == SEVERITY_ERROR ? "major" : "minor";
}

void format_gitlab(const Report *report, const Presentation *how, GString *out)
{
    g_autoptr(Arena) arena = arena_new();
    const char *root = repository_root(".", ".", arena);
    GHashTable *fingerprints = fingerprints_of(report, how->sources, root, FINGERPRINT_V2);
    json_auto_t *entries = json_array();
    FOR_EACH_POINTER (const Finding, finding, report->findings) {
        const char *path = finding->at.file ? repository_path(root, finding->at.file, arena) : ".";
        json_array_append_new(entries, entry(finding->rule->name, severity_of(finding),
                                             g_hash_table_lookup(fingerprints, finding), path,
                                             (Remark){finding->at, finding->message}));
    }
    FOR_EACH (Remark, problem, report->problems) {
        const char *path = problem->at.file ? repository_path(root, problem->at.file, arena) : ".";
        g_autofree char *digest = g_compute_checksum_for_string(
            G_CHECKSUM_SHA256, arena_printf(arena, "%s\n%s", path, problem->text), -1);
        json_array_append_new(entries, entry("not-checked", "blocker", digest, path, *problem));
    }
    format_json_dump(entries, out);
}
