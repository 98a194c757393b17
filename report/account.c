/* The account of files, as text and as JSON. */
#include "report/account.h"

#include "report/format.h"
#include "report/terminal.h"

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

void account_to_text(const Account *account, const Display *display, bool verbose, GString *out)
{
    const guint most = verbose ? G_MAXUINT : 5;
    const guint total =
        account->checked->len + account->failed->len + account->empty->len + account->excluded->len;
    if (total == 1 && account->checked->len)
        return;
    append_list(out, "not checked: ", account->failed, display, most);
    append_list(out, account->is_by_name ? "no such kernel: " : "no kernels: ", account->empty,
                display, most);
    append_list(out, "excluded: ", account->excluded, display, most);
    g_string_append_printf(out, "checked %u of %u file%s\n", account->checked->len, total,
                           total == 1 ? "" : "s");
}

static json_t *from_paths(const GPtrArray *paths, const Display *display)
{
    json_t *list = json_array();
    for (guint i = 0; i < paths->len; i++)
        json_array_append_new(list, format_json_text(display_path(display, paths->pdata[i])));
    return list;
}

json_t *account_to_json(const Account *account, const Display *display)
{
    return json_pack("{so so so so}", "checked", from_paths(account->checked, display),
                     "not_checked", from_paths(account->failed, display), "no_kernels",
                     from_paths(account->empty, display), "excluded",
                     from_paths(account->excluded, display));
}
