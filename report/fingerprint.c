/* Fingerprints hash code without its spaces and comments. Line numbers, witnesses and wording stay
 * out. Users have stored both recipes, so a change to either needs a new version in baseline.c and
 * sarif.c. */
#include "report/fingerprint.h"

#include "analyzer/source/literal.h"
#include "report/repository.h"

#include <string.h>

enum {
    DIGITS = 32,
    SITE_DIGITS = 16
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
    HostReader code = {line, line ? strlen(line) : 0, 0, host_language_c()};
    while (code.at < code.size && !g_str_has_prefix(line + code.at, "//")) {
        if (code.at + 1 == at.column)
            g_string_append_c(key, '@');
        if (!host_skip_comment(&code, NULL) && !g_ascii_isspace(line[code.at++]))
            g_string_append_c(key, line[code.at - 1]);
    }
}

static char *key_v1(const Finding *finding, Sources *sources, const char *root, Arena *arena)
{
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%s\n%s\n%s", finding->rule->name,
                    finding->at.file ? repository_path(root, finding->at.file, arena) : "",
                    finding->kernel ? finding->kernel : "");
    append_code(key, sources, finding->at);
    append_code(key, sources, second_line(finding));
    return arena_adopt(arena, g_string_free(key, FALSE), g_free);
}

static const char *digest_of(const char *text, int digits, Arena *arena)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return arena_printf(arena, "%.*s", digits, digest);
}

static void append_step(GString *code, GString *place, Position at, Sources *sources,
                        const char *root, Arena *arena)
{
    const char *path = at.file ? repository_path(root, at.file, arena) : "";
    g_string_append_printf(code, "\n%s", path);
    append_code(code, sources, at);
    g_string_append_printf(place, "%s:%u:%u\n", path, at.line, at.column);
}

Sites sites_of(const Finding *finding, Sources *sources, const char *root, Arena *arena)
{
    g_autoptr(Arena) scratch = arena_new();
    const char *names[2], *places[2];
    for (unsigned side = 0; side < 2; side++) {
        g_autoptr(GString) code = g_string_new(NULL);
        g_autoptr(GString) place = g_string_new(NULL);
        const bool is_own = !side || !finding->paths[1]->len;
        g_string_printf(code, "%s\n%s\n%s", finding->rule->name,
                        finding->kernel ? finding->kernel : "", finding->subject);
        if (is_own)
            append_step(code, place, finding->at, sources, root, scratch);
        FOR_EACH (Remark, step, finding->paths[!is_own])
            append_step(code, place, step->at, sources, root, scratch);
        names[side] = digest_of(code->str, SITE_DIGITS, arena);
        places[side] = arena_printf(scratch, "%s %s", names[side], place->str);
    }
    /* Which of two writes comes first depends on the witness. */
    const bool swaps = strcmp(places[0], places[1]) > 0;
    return (Sites){{names[swaps], names[!swaps]},
                   arena_printf(arena, "%s%s", places[swaps], places[!swaps])};
}

static char *key_v2(const Finding *finding, Sources *sources, const char *root, Arena *arena)
{
    const Sites sites = sites_of(finding, sources, root, arena);
    return arena_printf(arena, "%s\n%s\n%s", sites.names[0], sites.names[1],
                        severity_name(finding->severity));
}

GHashTable *fingerprints_of(const Report *report, Sources *sources, const char *root,
                            FingerprintVersion version)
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
        char *key = (version == FINGERPRINT_V1 ? key_v1 : key_v2)(finding, sources, root, arena);
        Repeats *repeats = g_hash_table_lookup(seen, key);
        if (!repeats) {
            repeats = ARENA_NEW(arena, Repeats, 1);
            g_hash_table_insert(seen, key, repeats);
        }
        repeats->count += !repeats->last || compare_findings(&repeats->last, &finding) != 0;
        repeats->last = finding;
        g_hash_table_insert(fingerprints, ordered->pdata[i],
                            (void *)digest_of(arena_printf(arena, "%s\n%u", key, repeats->count),
                                              DIGITS, report->arena));
    }
    return fingerprints;
}
