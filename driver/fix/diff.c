/* Fixes are small and far apart, so after each difference it is enough to look for the nearest pair
 * of lines at which the texts agree again. */
#include "driver/fix/diff.h"

#include "analyzer/support/printable.h"

enum {
    CONTEXT = 3
};

static GPtrArray *split_lines(GBytes *bytes, bool lone_returns, Arena *arena)
{
    GPtrArray *lines = arena_list(arena);
    gsize size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    for (gsize start = 0, end = 1; end <= size; end++)
        if (end == size || text[end - 1] == '\n' ||
            (lone_returns && text[end - 1] == '\r' && text[end] != '\n')) {
            g_ptr_array_add(lines, g_string_append_len(arena_string(arena), text + start,
                                                       (gssize)(end - start)));
            start = end;
        }
    return lines;
}

/* The ends of the texts agree too. */
static bool agree(const Diff *diff, guint old, guint new)
{
    const GPtrArray *before = diff->lines[0], *after = diff->lines[1];
    if (old >= before->len || new >= after->len)
        return old == before->len && new == after->len;
    return g_string_equal(before->pdata[old], after->pdata[new]);
}

static Hunk hunk_at(const Diff *diff, guint old, guint new)
{
    for (guint cost = 1;; cost++)
        for (guint removed = 0; removed <= cost; removed++) {
            const guint a = old + removed, b = new + cost - removed;
            /* One line alone may be any closing brace. */
            if (agree(diff, a, b) && (a == diff->lines[0]->len || agree(diff, a + 1, b + 1)))
                return (Hunk){{old, new}, {a, b}};
        }
}

/* Splits a hunk at each single line that stays. */
static void add_hunk(const Diff *diff, Hunk hunk)
{
    for (guint a = hunk.start[0]; a < hunk.end[0]; a++)
        for (guint b = hunk.start[1]; b < hunk.end[1]; b++)
            if (agree(diff, a, b)) {
                const Hunk first = {{hunk.start[0], hunk.start[1]}, {a, b}};
                if (a > hunk.start[0] || b > hunk.start[1])
                    g_array_append_val(diff->hunks, first);
                hunk.start[0] = a + 1;
                hunk.start[1] = b + 1;
                break;
            }
    if (hunk.start[0] < hunk.end[0] || hunk.start[1] < hunk.end[1])
        g_array_append_val(diff->hunks, hunk);
}

Diff diff_new(GBytes *before, GBytes *after, bool lone_returns, Arena *arena)
{
    const Diff diff = {
        {split_lines(before, lone_returns, arena), split_lines(after, lone_returns, arena)},
        arena_array(arena, sizeof(Hunk))};
    for (guint old = 0, new = 0; old < diff.lines[0]->len || new < diff.lines[1]->len;) {
        const bool is_same = agree(&diff, old, new);
        const Hunk hunk = is_same ? (Hunk){.end = {old + 1, new + 1}} : hunk_at(&diff, old, new);
        if (!is_same)
            add_hunk(&diff, hunk);
        old = hunk.end[0];
        new = hunk.end[1];
    }
    return diff;
}

/* A diff in colour is for the eye, and must not steer the terminal; any other is exact. */
static void append_lines(const GPtrArray *lines, guint start, guint end, char sign, bool colour,
                         GString *out)
{
    for (guint i = start; i < end; i++) {
        const GString *line = lines->pdata[i];
        if (colour) {
            g_autofree char *bare = g_strchomp(g_strdup(line->str));
            g_string_append_printf(out, "\033[%sm%c",
                                   sign == '+'   ? "32"
                                   : sign == '-' ? "31"
                                                 : "0",
                                   sign);
            append_printable(out, bare, -1);
            g_string_append(out, "\033[0m\n");
            continue;
        }
        g_string_append_len(g_string_append_c(out, sign), line->str, (gssize)line->len);
        if (line->str[line->len - 1] != '\n')
            g_string_append(out, "\n\\ No newline at end of file\n");
    }
}

static void append_group(const Diff *diff, const Hunk *first, const Hunk *last, bool colour,
                         GString *out)
{
    const guint above = MIN(first->start[0], CONTEXT),
                below = MIN(diff->lines[0]->len - last->end[0], CONTEXT);
    for (unsigned side = 0; side < 2; side++)
        g_string_append_printf(out, side ? " +%u,%u @@\n" : "@@ -%u,%u",
                               first->start[side] - above + 1,
                               last->end[side] - first->start[side] + above + below);
    guint done = first->start[0] - above;
    for (const Hunk *hunk = first; hunk <= last; done = hunk++->end[0]) {
        append_lines(diff->lines[0], done, hunk->start[0], ' ', colour, out);
        append_lines(diff->lines[0], hunk->start[0], hunk->end[0], '-', colour, out);
        append_lines(diff->lines[1], hunk->start[1], hunk->end[1], '+', colour, out);
    }
    append_lines(diff->lines[0], done, done + below, ' ', colour, out);
}

/* Both readers take a name in quotes with C's escapes. */
static void append_name(const char *sign, const char *path, GString *out)
{
    g_autofree char *escaped = g_strescape(path, NULL);
    const bool is_plain = g_regex_match_simple("^[!#-\\[\\]-~]*\\z", path, G_REGEX_RAW, 0);
    g_string_append_printf(out, is_plain ? "%s %s\n" : "%s \"%s\"\n", sign, escaped);
}

void diff_append(const Diff *diff, const char *path, bool colour, GString *out)
{
    append_name("---", path, out);
    append_name("+++", path, out);
    const Hunk *hunks = (const Hunk *)(void *)diff->hunks->data;
    for (guint first = 0, i = 0; i < diff->hunks->len; i++)
        if (i + 1 == diff->hunks->len || hunks[i + 1].start[0] - hunks[i].end[0] > 2 * CONTEXT) {
            append_group(diff, &hunks[first], &hunks[i], colour, out);
            first = i + 1;
        }
}
