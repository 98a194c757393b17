/* What only the configuration knows about a job's results. */
#include "project/job.h"

#include "analyzer/frontend/missing.h"
#include "project/config/config.h"
#include "project/config/document.h"

static void advise(const Job *job, Finding *finding, const GPtrArray *names, const char *include)
{
    Arena *arena = finding->arena;
    finding_note(finding,
                 names->len
                     ? "if the host defines what is missing, pass -D %s=VALUE, run 'clvet "
                       "init', or add to " CONFIG_NAME ":"
                     : "to find '%s', pass -I FOLDER, run 'clvet init', or add to " CONFIG_NAME ":",
                 names->len ? (char *)names->pdata[0] : include);
    if (job->pattern) {
        finding_note(finding, "  overrides:");
        finding_note(finding, "    - files: %s", document_quote(job->pattern, arena));
    }
    if (names->len)
        finding_note(finding, "      defines:");
    for (guint i = 0; i < names->len; i++)
        finding_note(finding, "        %s: VALUE", (char *)names->pdata[i]);
    if (include)
        finding_note(finding, "      include-paths: FOLDER  # or, skip-includes: %s",
                     document_quote(include, arena));
}

void job_annotate(const Job *job, Report *report)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const char *include = NULL;
    Finding *last = NULL;
    FOR_EACH_POINTER (Finding, finding, report->findings) {
        if (job->variant)
            finding_note(finding, "seen in the variant %s", job->variant);
        if (finding->rule != &rule_compile_error)
            continue;
        const char *name = missing_name(finding->message, report->arena);
        if (name)
            list_add_once(names, name);
        include = include ? include : missing_include(finding->message, report->arena);
        if (!last || position_compare(finding->at, last->at) > 0)
            last = finding;
    }
    if (last && (names->len || include))
        advise(job, last, names, include);
}

static bool is_worse(Verdict a, Verdict b)
{
    static const int ranks[VERDICT_COUNT] = {[VERDICT_PROVED] = 0,
                                             [VERDICT_CHECKED] = 1,
                                             [VERDICT_INCOMPLETE] = 2,
                                             [VERDICT_FAULTY] = 3};
    return ranks[a] > ranks[b];
}

void jobs_merge_kernels(Report *report)
{
    GPtrArray *merged = arena_list(report->arena);
    g_autoptr(GHashTable) indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH_POINTER (KernelReport, kernel, report->kernels) {
        char *key = g_strdup_printf("%s %u %s", kernel->name, kernel->at.line, kernel->at.file);
        const guint known = GPOINTER_TO_UINT(g_hash_table_lookup(indices, key));
        if (!known)
            g_ptr_array_add(merged, kernel);
        else if (is_worse(kernel->verdict, ((KernelReport *)merged->pdata[known - 1])->verdict))
            merged->pdata[known - 1] = kernel;
        g_hash_table_replace(indices, key, GUINT_TO_POINTER(known ? known : merged->len));
    }
    report->kernels = merged;
}
