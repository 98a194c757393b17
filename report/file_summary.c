/* The summary of files, as text and as JSON. */
#include "report/file_summary.h"

#include "report/format.h"
#include "report/output.h"

static void append_list(GString *out, const char *label, const GPtrArray *paths,
                        const Display *display, guint most)
{
    for (guint i = 0; i < MIN(paths->len, most); i++) {
        g_string_append(out, i ? ", " : label);
        terminal_append(out, display_path(display, paths->pdata[i]), -1);
    }
    if (paths->len > most)
        g_string_append_printf(out, " and %u more (-v lists them)", paths->len - most);
    g_string_append(out, paths->len ? "\n" : "");
}

void file_summary_to_text(const FileSummary *summary, const Display *display, bool verbose,
                          GString *out)
{
    const guint most = verbose ? G_MAXUINT : 5;
    const guint total =
        summary->checked->len + summary->failed->len + summary->empty->len + summary->excluded->len;
    if (total == 1 && summary->checked->len)
        return;
    append_list(out, "not checked: ", summary->failed, display, most);
    append_list(out, summary->is_by_name ? "no such kernel: " : "no kernels: ", summary->empty,
                display, most);
    append_list(out, "excluded: ", summary->excluded, display, most);
    g_string_append_printf(out, "checked %u of %u file%s\n", summary->checked->len, total,
                           total == 1 ? "" : "s");
}

static json_t *from_paths(const GPtrArray *paths, const Display *display)
{
    json_t *list = json_array();
    for (guint i = 0; i < paths->len; i++)
        json_array_append_new(list, format_json_text(display_path(display, paths->pdata[i])));
    return list;
}

json_t *file_summary_to_json(const FileSummary *summary, const Display *display)
{
    return json_pack("{so so so so}", "checked", from_paths(summary->checked, display),
                     "not_checked", from_paths(summary->failed, display), "no_kernels",
                     from_paths(summary->empty, display), "excluded",
                     from_paths(summary->excluded, display));
}
