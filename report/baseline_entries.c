/* Findings are matched before they are merged: a new statement that shares its cause with a known
 * one would otherwise be merged into it and pass. But n statements race in up to n * n pairs, so an
 * entry lists only their sites, each with the number of pairs that it is in. A finding is known if
 * one entry has both its sites, and neither is in more pairs than before. A pasted copy of a known
 * line, or a new race between two known ones, thus shows. */
#include "report/baseline_entries.h"

#include "report/fingerprint.h"
#include "report/format.h"
#include "report/repository.h"

#include <string.h>

typedef struct {
    Finding *finding;
    Sites sites;
    json_t *entry;  /* the one that it counts towards, or NULL */
    json_t *counts; /* of this run, for that entry's sites */
} Pair;

const char *entry_text(const json_t *entry, const char *key)
{
    const char *text = json_string_value(json_object_get(entry, key));
    return text ? text : "";
}

static json_int_t count_of(const json_t *counts, const char *site)
{
    return json_integer_value(json_object_get(counts, site));
}

static GArray *pairs_of(const Report *report, Sources *sources, const char *root)
{
    GArray *pairs = arena_array(report->arena, sizeof(Pair));
    FOR_EACH_POINTER (Finding, finding, report->findings) {
        const Pair pair = {finding, sites_of(finding, sources, root, report->arena), NULL, NULL};
        g_array_append_val(pairs, pair);
    }
    return pairs;
}

/* A table from each site to the list of the entries that have it. */
static GHashTable *index_sites(const json_t *entries, Arena *arena)
{
    GHashTable *index = arena_table(arena, g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i), *count = NULL;
        const char *site = NULL;
        json_object_foreach(json_object_get(entry, "fingerprints"), site, count)
        {
            if (!g_hash_table_contains(index, site))
                g_hash_table_insert(index, (void *)site, arena_list(arena));
            g_ptr_array_add(g_hash_table_lookup(index, site), entry);
        }
    }
    return index;
}

static json_t *entry_for(GHashTable *index, const Sites *sites, Severity severity)
{
    const GPtrArray *entries = g_hash_table_lookup(index, sites->names[0]);
    for (guint i = 0; entries && i < entries->len; i++)
        if (json_object_get(json_object_get(entries->pdata[i], "fingerprints"), sites->names[1]) &&
            strcmp(entry_text(entries->pdata[i], "severity"), severity_name(severity)) == 0)
            return entries->pdata[i];
    return NULL;
}

/* Gives each pair to its entry. Returns a table from each entry that got any to its counts. */
static GHashTable *count_pairs(GArray *pairs, const json_t *entries, Arena *arena)
{
    GHashTable *index = index_sites(entries, arena), *counts = arena_table(arena, NULL, NULL);
    GHashTable *counted = arena_table(arena, g_str_hash, g_str_equal);
    FOR_EACH (Pair, pair, pairs) {
        const char *const *names = pair->sites.names;
        pair->entry = entry_for(index, &pair->sites, pair->finding->severity);
        if (!pair->entry) /* an error that has become a warning is still known */
            pair->entry = entry_for(index, &pair->sites, SEVERITY_ERROR);
        if (!pair->entry)
            continue;
        if (!g_hash_table_contains(counts, pair->entry))
            g_hash_table_insert(counts, pair->entry, arena_json_object(arena));
        pair->counts = g_hash_table_lookup(counts, pair->entry);
        /* Each variant of a file repeats its findings. */
        if (!g_hash_table_add(counted,
                              arena_printf(arena, "%p %s", (void *)pair->entry, pair->sites.key)))
            continue;
        for (unsigned side = strcmp(names[0], names[1]) == 0; side < 2; side++)
            json_object_set_new(pair->counts, names[side],
                                json_integer(count_of(pair->counts, names[side]) + 1));
    }
    return counts;
}

Matches entries_match(const json_t *entries, const Report *report, Sources *sources,
                      const char *root)
{
    const Matches matches = {arena_table(report->arena, NULL, NULL), arena_list(report->arena)};
    GArray *pairs = pairs_of(report, sources, root);
    GHashTable *counts = count_pairs(pairs, entries, report->arena);
    FOR_EACH (Pair, pair, pairs) {
        const json_t *accepted = json_object_get(pair->entry, "fingerprints");
        const char *const *names = pair->sites.names;
        if (accepted && count_of(pair->counts, names[0]) <= count_of(accepted, names[0]) &&
            count_of(pair->counts, names[1]) <= count_of(accepted, names[1]))
            g_hash_table_add(matches.known, pair->finding);
    }
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (!g_hash_table_contains(counts, json_array_get(entries, i)))
            g_ptr_array_add(matches.unmatched, json_array_get(entries, i));
    return matches;
}

Matches entries_match_v1(const json_t *entries, const Report *report, Sources *sources,
                         const char *root)
{
    Arena *arena = report->arena;
    const Matches matches = {arena_table(arena, NULL, NULL), arena_list(arena)};
    GHashTable *fingerprints = fingerprints_of(report, sources, root, FINGERPRINT_V1);
    GHashTable *listed = arena_table(arena, g_str_hash, g_str_equal),
               *found = arena_table(arena, g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(entries); i++)
        g_hash_table_add(listed, (void *)entry_text(json_array_get(entries, i), "fingerprint"));
    for (guint i = 0; i < report->findings->len; i++) {
        char *fingerprint = g_hash_table_lookup(fingerprints, report->findings->pdata[i]);
        g_hash_table_add(found, fingerprint);
        if (g_hash_table_contains(listed, fingerprint))
            g_hash_table_add(matches.known, report->findings->pdata[i]);
    }
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (!g_hash_table_contains(found, entry_text(json_array_get(entries, i), "fingerprint")))
            g_ptr_array_add(matches.unmatched, json_array_get(entries, i));
    return matches;
}

/* An order that moving lines does not change, so that the file changes little. */
static int compare_pairs(const void *left, const void *right)
{
    const Pair *a = left, *b = right;
    int order = g_strcmp0(a->finding->at.file, b->finding->at.file);
    order = order ? order : g_strcmp0(a->finding->kernel, b->finding->kernel);
    order = order ? order : strcmp(a->sites.names[0], b->sites.names[0]);
    return order ? order : strcmp(a->sites.names[1], b->sites.names[1]);
}

/* An entry for each cause in each kernel, with its sites but not yet their counts. */
static json_t *draft_entries(const GArray *pairs, const char *root, Arena *arena)
{
    json_t *entries = json_array();
    GHashTable *by_cause = arena_table(arena, g_str_hash, g_str_equal);
    FOR_EACH (Pair, pair, pairs) {
        const Finding *finding = pair->finding;
        const char *severity = severity_name(finding->severity);
        char *cause = arena_printf(arena, "%p %s %s %s %s", (void *)finding->representative,
                                   finding->rule->name, severity,
                                   finding->kernel ? finding->kernel : "", finding->at.file);
        json_t *entry = g_hash_table_lookup(by_cause, cause);
        if (!entry) {
            entry = json_pack("{so so ss ss so s{}}", "file",
                              json_text(repository_path(root, finding->at.file, arena)), "kernel",
                              json_text(finding->kernel), "rule", finding->rule->name, "severity",
                              severity, "message", json_text(finding->message), "fingerprints");
            json_array_append_new(entries, entry);
            g_hash_table_insert(by_cause, cause, entry);
        }
        for (unsigned side = 0; side < 2; side++)
            json_object_set_new(json_object_get(entry, "fingerprints"), pair->sites.names[side],
                                json_null());
    }
    return entries;
}

json_t *entries_new(Report *report, Sources *sources, const char *root)
{
    GArray *pairs = pairs_of(report, sources, root);
    g_array_sort(pairs, compare_pairs);
    report->is_whole = true; /* so that merging withdraws nothing */
    report_merge(report);
    /* Two causes may have the same code. Counting as a reader does gives both to the first. */
    json_auto_t *drafts = draft_entries(pairs, root, report->arena);
    GHashTable *counts = count_pairs(pairs, drafts, report->arena);
    json_t *entries = json_array();
    for (size_t i = 0; i < json_array_size(drafts); i++) {
        json_t *entry = json_array_get(drafts, i), *sites = g_hash_table_lookup(counts, entry);
        if (sites) {
            json_object_set(entry, "fingerprints", sites);
            json_array_append(entries, entry);
        }
    }
    return entries;
}
