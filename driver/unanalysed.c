/* Kernels are counted from the text, apart from any compilation, so that one is listed whatever
 * kept it from being analysed: an exclusion, a setting, an error or a worker that crashed. */
#include "driver/unanalysed.h"

#include "analyzer/source/embedded.h"

#include <string.h>

typedef struct {
    Report *report;
    Sources *sources;
    const char *const *chosen; /* by --kernel, or NULL */
    GHashTable *known; /* "FILE NAME" and "FILE LINE" of each kernel that is accounted for */
    GHashTable *files;
    GRegex *not_code;
} Census;

static char *key_of(const Census *census, const char *file, const char *name)
{
    return arena_printf(census->report->arena, "%s %s", file, name);
}

static char *line_key(const Census *census, Position at)
{
    return arena_printf(census->report->arena, "%s %u", at.file, at.line);
}

static gboolean keep_line_ends(const GMatchInfo *match, GString *result, G_GNUC_UNUSED void *data)
{
    g_autofree char *text = g_match_info_fetch(match, 0);
    g_string_append(result, g_strcanon(text, "\n", ' '));
    return FALSE;
}

static uint32_t line_of(const char *code, const char *name)
{
    g_autofree char *literal = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf("void\\b[^;{]*?\\K(?<!\\w)%s\\s*[(#]", literal);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (g_regex_match(regex, code, 0, &match))
        g_match_info_fetch_pos(match, 0, &start, NULL);
    uint32_t line = 1;
    while (start-- > 0)
        line += code[start] == '\n';
    return line;
}

static void list_file(const Census *census, const char *path, const char *reason)
{
    GBytes *text = g_hash_table_add(census->files, (void *)path)
                       ? sources_read(census->sources, path, NULL)
                       : NULL;
    g_autofree char *code =
        text && g_bytes_get_size(text)
            ? g_regex_replace_eval(census->not_code, g_bytes_get_data(text, NULL),
                                   (gssize)g_bytes_get_size(text), 0, 0, keep_line_ends, NULL, NULL)
            : NULL;
    if (!code)
        return;
    const GPtrArray *names = text_kernel_names(code, strlen(code), census->report->arena);
    FOR_EACH_POINTER (const char, name, names) {
        if (!*name || (census->chosen && !g_strv_contains(census->chosen, name)) ||
            !g_hash_table_add(census->known, key_of(census, path, name)))
            continue;
        const Unanalysed kernel = {{path, line_of(code, name), 1}, name, reason, true};
        /* A macro or a template may give the kernel on that line another name. */
        if (!g_hash_table_contains(census->known, line_key(census, kernel.at)))
            g_array_append_val(census->report->unanalysed, kernel);
    }
}

static void list_findings(const Census *census)
{
    Report *report = census->report;
    FOR_EACH_POINTER (const Finding, finding, report->findings) {
        if (finding->rule != &rule_unchecked_code)
            continue;
        const char *file = finding->at.file;
        const Unanalysed code = {
            finding->at, finding->kernel, finding->message,
            *finding->subject &&
                g_hash_table_add(census->known, key_of(census, file, finding->subject))};
        const char *place =
            arena_printf(report->arena, "%u %s", finding->at.line, code.name ? code.name : "");
        if (g_hash_table_add(census->known, key_of(census, file, place)))
            g_array_append_val(report->unanalysed, code);
    }
}

static void list_jobs(const Census *census, const GArray *jobs, bool failed, const char *reason)
{
    FOR_EACH (Job, job, jobs)
        for (guint i = 0; job->has_failed == failed && i < job->files->len; i++)
            list_file(census, job->files->pdata[i], reason);
}

void unanalysed_list(const Inputs *inputs)
{
    Report *report = inputs->workspace.report;
    /* Comments, and macros, whose kernels have the names that their uses give them. */
    g_autoptr(GRegex) not_code = g_regex_new(
        "(?<![\\w/*.\"'])/\\*(?s:.*?)\\*/|(?m:^)[ \\t\"]*//(?:[^\\n\\\\]|\\\\[^n\\n])*+|"
        "(?m:^)[ \\t]*#[ \\t]*define[ \\t]+\\w+\\((?:\\\\\\r?\\n|[^\\n])*+",
        G_REGEX_RAW, 0, NULL);
    const Census census = {report,
                           inputs->workspace.sources,
                           (const char *const *)inputs->workspace.options->kernels,
                           arena_table(report->arena, g_str_hash, g_str_equal),
                           arena_table(report->arena, g_str_hash, g_str_equal),
                           not_code};
    FOR_EACH_POINTER (const KernelReport, kernel, report->kernels) {
        g_hash_table_add(census.known, key_of(&census, kernel->at.file, kernel->name));
        g_hash_table_add(census.known, line_key(&census, kernel->at));
    }
    list_findings(&census);
    list_jobs(&census, inputs->jobs, true, "it does not compile, or its file could not be checked");
    list_jobs(&census, inputs->jobs, false, "the configuration, a macro or #if 0 leaves it out");
    FOR_EACH_POINTER (const char, path, inputs->summary.failed)
        list_file(&census, path, "its file could not be checked");
    FOR_EACH_POINTER (const char, path, inputs->summary.excluded)
        list_file(&census, path, "its file is excluded");
    FOR_EACH_POINTER (const char, path, inputs->passed_over)
        list_file(&census, path, "its file is excluded");
}
