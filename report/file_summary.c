/* The summary of files, as text and as JSON. */
#include "report/format.h"

static void append_list(GString *out, const char *label, const GPtrArray *paths,
                        const Presentation *how)
{
    const guint most = how->verbose ? G_MAXUINT : 5;
    for (guint i = 0; i < MIN(paths->len, most); i++) {
        g_string_append(out, i ? ", " : label);
        append_printable(out, display_path(how->display, paths->pdata[i]), -1);
    }
    if (paths->len > most)
        g_string_append_printf(out, " and %u more (-v lists them)", paths->len - most);
    g_string_append(out, paths->len ? "\n" : "");
}

void file_summary_to_text(const Presentation *how, GString *out)
{
    const FileSummary *summary = how->summary;
    const guint total =
        summary->checked->len + summary->failed->len + summary->empty->len + summary->excluded->len;
    if (total == 1 && summary->checked->len)
        return;
    append_list(out, "not checked: ", summary->failed, how);
    append_list(out, summary->is_by_name ? "no such kernel: " : "no kernels: ", summary->empty,
                how);
    append_list(out, "excluded: ", summary->excluded, how);
    g_string_append_printf(out, "checked %u of %u file%s\n", summary->checked->len, total,
                           total == 1 ? "" : "s");
}

static json_t *from_paths(const GPtrArray *paths, const Presentation *how)
{
    json_t *list = json_array();
    for (guint i = 0; i < paths->len; i++)
        json_array_append_new(list, json_text(display_path(how->display, paths->pdata[i])));
    return list;
}

json_t *file_summary_to_json(const Presentation *how)
{
    const FileSummary *summary = how->summary;
    return json_pack("{so so so so}", "checked", from_paths(summary->checked, how), "not_checked",
                     from_paths(summary->failed, how), "no_kernels",
                     from_paths(summary->empty, how), "excluded",
                     from_paths(summary->excluded, how));
}
