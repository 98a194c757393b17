/* Parses launch facts. Whether they suit a kernel is decided in model/stated.c. */
#include "analyzer/source/facts.h"

#include "analyzer/support/error.h"

#include <string.h>

static bool parse_extent(Extent *extent, const char *key, const char *text, uint64_t least,
                         GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", 4);
    *extent = (Extent){g_strv_length(parts), {least, least, least}};
    bool valid = extent->count >= 1 && extent->count <= 3;
    for (unsigned d = 0; valid && d < extent->count; d++) {
        guint64 value = 0;
        valid =
            g_ascii_string_to_unsigned(g_strstrip(parts[d]), 10, least, MAX_EXTENT, &value, NULL);
        extent->value[d] = value;
    }
    return valid || FAIL(error, "%s takes X[,Y[,Z]], whole numbers from %d to 2^40, not '%s'", key,
                         (int)least, text);
}

static bool parse_width(uint32_t *width, const char *key, const char *text, GError **error)
{
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(text, 10, 1, MAX_SUB_GROUP_SIZE, &value, NULL))
        return FAIL(error, "%s takes a whole number from 1 to %d, not '%s'", key,
                    MAX_SUB_GROUP_SIZE, text);
    *width = (uint32_t)value;
    return true;
}

void binding_add(const Binding **list, Binding binding, Arena *arena)
{
    binding.next = *list;
    *list = arena_copy(arena, &binding, 1, sizeof binding);
}

static bool parse_binding(const Binding **list, const char *key, const char *text, Arena *arena,
                          GError **error)
{
    const bool is_buffer = strcmp(key, "buffer") == 0, is_alias = strcmp(key, "alias") == 0;
    if (is_alias &&
        !g_regex_match_simple("^ *([^ =+]+) *= *(?!\\1( |\\+|$))[^ =+]+( *\\+ *\\d{1,12})? *$",
                              text, G_REGEX_RAW, 0))
        return FAIL(error, "alias takes NAME=OTHER or NAME=OTHER+BYTES, not '%s'", text);
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    guint64 bytes = 0;
    if (g_strv_length(parts) != 2 || !*g_strstrip(parts[0]) || !*g_strstrip(parts[1]) ||
        (is_buffer && !g_ascii_string_to_unsigned(parts[1], 10, 1, MAX_EXTENT, &bytes, NULL)))
        return FAIL(error, "%s takes NAME=%s, not '%s'", key, is_buffer ? "BYTES" : "VALUE", text);
    Binding binding = {arena_strdup(arena, parts[0]), arena_strdup(arena, parts[1]),
                       .bytes = bytes};
    if (is_alias) {
        const char *plus = strchr(parts[1], '+');
        binding.base = arena_printf(arena, "%.*s", (int)strcspn(parts[1], "+ "), parts[1]);
        binding.bytes = plus ? g_ascii_strtoull(plus + 1, NULL, 10) : 0;
    }
    binding_add(list, binding, arena);
    return true;
}

bool facts_set(LaunchFacts *facts, const char *key, const char *value, Arena *arena, GError **error)
{
    if (strcmp(key, "global-size") == 0)
        return parse_extent(&facts->global_size, key, value, 1, error);
    if (strcmp(key, "local-size") == 0)
        return parse_extent(&facts->local_size, key, value, 1, error);
    if (strcmp(key, "groups") == 0)
        return parse_extent(&facts->groups, key, value, 1, error);
    if (strcmp(key, "global-offset") == 0)
        return parse_extent(&facts->global_offset, key, value, 0, error);
    if (strcmp(key, "sub-group-size") == 0)
        return parse_width(&facts->sub_group_size, key, value, error);
    if (strcmp(key, "lockstep") == 0)
        return parse_width(&facts->lockstep, key, value, error);
    if (strcmp(key, "arg") == 0)
        return parse_binding(&facts->arguments, key, value, arena, error);
    if (strcmp(key, "buffer") == 0)
        return parse_binding(&facts->buffers, key, value, arena, error);
    if (strcmp(key, "alias") == 0)
        return parse_binding(&facts->aliases, key, value, arena, error);
    if (strcmp(key, "assume") != 0)
        return FAIL(error,
                    "unknown launch fact '%s'; use global-size, local-size, groups, global-offset, "
                    "sub-group-size, lockstep, arg, buffer or alias",
                    key);
    if (!expression_parse(value, arena, error))
        return false;
    binding_add(&facts->assumptions, (Binding){.value = arena_strdup(arena, value)}, arena);
    return true;
}

static const Binding *concatenate(const Binding *strong, const Binding *weak, Arena *arena)
{
    if (strong) {
        weak = concatenate(strong->next, weak, arena);
        binding_add(&weak, *strong, arena);
    }
    return weak;
}

static Extent stronger(Extent weak, Extent strong)
{
    return strong.count ? strong : weak;
}

LaunchFacts facts_merge(LaunchFacts weak, const LaunchFacts *strong, Arena *arena)
{
    /* The global size and the number of groups say the same thing, so either replaces both. */
    if (strong->global_size.count || strong->groups.count) {
        weak.global_size = strong->global_size;
        weak.groups = strong->groups;
    }
    weak.local_size = stronger(weak.local_size, strong->local_size);
    weak.global_offset = stronger(weak.global_offset, strong->global_offset);
    weak.sub_group_size = strong->sub_group_size ? strong->sub_group_size : weak.sub_group_size;
    weak.lockstep = strong->lockstep ? strong->lockstep : weak.lockstep;
    weak.arguments = concatenate(strong->arguments, weak.arguments, arena);
    weak.buffers = concatenate(strong->buffers, weak.buffers, arena);
    weak.assumptions = concatenate(strong->assumptions, weak.assumptions, arena);
    weak.aliases = concatenate(strong->aliases, weak.aliases, arena);
    return weak;
}
