/* Keys leave out indentation and the rest of the line, which a patch may change. */
#include "driver/fix/tally.h"

#include "analyzer/source/span.h"

static const char *text_at(Sources *sources, Position at, Arena *arena)
{
    g_autofree char *line = sources_line(sources, at.file, at.line);
    const Span span = line ? span_at(line, at.column) : (Span){0};
    return arena_printf(arena, "%.*s", (int)(span.end - span.start), line ? line + span.start : "");
}

const char *finding_key(const Finding *finding, Sources *sources, Arena *arena)
{
    const Rule *rule = finding->rule;
    const bool is_pair = rule->propose && finding->other_access.file;
    return arena_printf(arena, "%s\n%s\n%s\n%s\n%s", rule_family(rule), finding->at.file,
                        finding->kernel ? finding->kernel : "",
                        text_at(sources, finding->at, arena),
                        is_pair ? text_at(sources, finding->other_access, arena) : "");
}

GHashTable *tally_new(const GPtrArray *findings, Sources *sources, Arena *arena)
{
    GHashTable *tally = arena_table(arena, g_str_hash, g_str_equal);
    for (guint i = 0; i < findings->len; i++) {
        const char *key = finding_key(findings->pdata[i], sources, arena);
        if (!g_hash_table_contains(tally, key))
            g_hash_table_insert(tally, (void *)key, arena_list(arena));
        g_ptr_array_add(g_hash_table_lookup(tally, key), findings->pdata[i]);
    }
    return tally;
}

guint tally_count(GHashTable *tally, const char *key)
{
    const GPtrArray *findings = g_hash_table_lookup(tally, key);
    return findings ? findings->len : 0;
}
