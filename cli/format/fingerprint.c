/* A fingerprint hashes the rule, the file, the kernel, and the code on the lines of both accesses
 * without spaces or comments. Findings that agree in all that are numbered in order of place, so a
 * pasted copy of a known fault is a new one. Line numbers, witnesses and wording stay out.
 * Changing the recipe outdates every baseline: raise the versions in baseline.c and sarif.c. */
#include "cli/format/fingerprint.h"

#include "cli/format/repository.h"

#include <string.h>

enum {
    DIGITS = 32
};

/* The line of the other access, or of the guard. */
static Position second_line(const Finding *finding)
{
    const Position at =
        finding->related->len ? g_array_index(finding->related, Remark, 0).at : finding->at;
    return (Position){at.file, at.line, 0};
}

static int compare_findings(const void *left, const void *right)
{
    const Finding *a = *(Finding *const *)left, *b = *(Finding *const *)right;
    int order = position_compare(a->at, b->at);
    order = order ? order : position_compare(second_line(a), second_line(b));
    return order ? order : strcmp(a->message, b->message);
}

/* Appends a line's code, with a mark at the position's column. */
static void append_code(GString *key, Sources *sources, Position at)
{
    g_autofree char *line = sources_line(sources, at.file, at.line);
    g_string_append_c(key, '\n');
    for (const char *byte = line; byte && *byte && !g_str_has_prefix(byte, "//"); byte++) {
        if (byte - line + 1 == at.column)
            g_string_append_c(key, '@');
        if (!g_str_has_prefix(byte, "/*")) {
            g_string_append_len(key, byte, !g_ascii_isspace(*byte));
            continue;
        }
        const char *end = strstr(byte + 2, "*/");
        if (!end)
            break;
        byte = end + 1;
    }
}

static char *key_of(const Finding *finding, Sources *sources, const char *root, Arena *arena)
{
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%s\n%s\n%s", finding->rule->name,
                    finding->at.file ? repository_path(root, finding->at.file, arena) : "",
                    finding->kernel ? finding->kernel : "");
    append_code(key, sources, finding->at);
    append_code(key, sources, second_line(finding));
    return arena_adopt(arena, g_string_free(key, FALSE), g_free);
}

GHashTable *fingerprints_of(const Report *report, Sources *sources, const char *root)
{
    typedef struct {
        const Finding *last;
        unsigned count;
    } Repeats;
    g_autoptr(Arena) arena = arena_new();
    GHashTable *fingerprints = arena_table(report->arena, NULL, NULL),
               *seen = arena_table(arena, g_str_hash, g_str_equal);
    GPtrArray *ordered = arena_list(arena);
    g_ptr_array_extend(ordered, report->findings, NULL, NULL);
    g_ptr_array_sort(ordered, compare_findings);
    for (guint i = 0; i < ordered->len; i++) {
        const Finding *finding = ordered->pdata[i];
        char *key = key_of(finding, sources, root, arena);
        Repeats *repeats = g_hash_table_lookup(seen, key);
        if (!repeats) {
            repeats = ARENA_NEW(arena, Repeats, 1);
            g_hash_table_insert(seen, key, repeats);
        }
        repeats->count += !repeats->last || compare_findings(&repeats->last, &finding) != 0;
        repeats->last = finding;
        g_autofree char *digest = g_compute_checksum_for_string(
            G_CHECKSUM_SHA256, arena_printf(arena, "%s\n%u", key, repeats->count), -1);
        g_hash_table_insert(fingerprints, ordered->pdata[i],
                            arena_printf(report->arena, "%.*s", DIGITS, digest));
    }
    return fingerprints;
}
