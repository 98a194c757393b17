/* Parses launch facts. Whether they suit a kernel is decided in model/stated.c. */
#include "analyzer/source/facts.h"

#include "analyzer/support/error.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *key;
    size_t offset; /* of its Extent in LaunchFacts */
    int least;     /* where this is 0, no value is left to mean an open dimension */
} SizeKey;

static const SizeKey size_keys[] = {{"global-size", offsetof(LaunchFacts, global_size), 1},
                                    {"local-size", offsetof(LaunchFacts, local_size), 1},
                                    {"groups", offsetof(LaunchFacts, groups), 1},
                                    {"global-offset", offsetof(LaunchFacts, global_offset), 0},
                                    {0}};

static Extent *extent_for(LaunchFacts *facts, const SizeKey *size)
{
    return (Extent *)(void *)((char *)facts + size->offset);
}

static bool states(const Extent *extent, unsigned dimension)
{
    return extent_of(extent, dimension) || extent->formula[dimension];
}

/* `strong`, with each dimension that it leaves open taken from `weak`. */
static Extent fill_in(Extent weak, Extent strong)
{
    if (!strong.count)
        return weak;
    for (unsigned d = 0; d < 3; d++)
        if (!states(&strong, d)) {
            strong.value[d] = extent_of(&weak, d);
            strong.formula[d] = weak.formula[d];
        }
    return strong;
}

static bool parse_dimension(Extent *extent, unsigned d, const SizeKey *size, const char *text,
                            Arena *arena)
{
    extent->value[d] = 0;
    if (strcmp(text, "*") == 0)
        return size->least > 0;
    /* Digits alone are decimal, though C would read "010" as octal. */
    if (g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &extent->value[d], NULL))
        return extent->value[d] >= (uint64_t)size->least && extent->value[d] <= MAX_EXTENT;
    const Expression *expression = expression_parse(text, arena, NULL);
    extent->formula[d] = arena_strdup(arena, text);
    return expression && expression_has_names(expression);
}

static bool parse_extent(LaunchFacts *facts, const SizeKey *size, const char *text, Arena *arena,
                         GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", 4);
    const uint64_t least = (uint64_t)size->least;
    Extent extent = {.count = g_strv_length(parts), .value = {least, least, least}};
    bool valid = extent.count >= 1 && extent.count <= 3;
    for (unsigned d = 0; valid && d < extent.count; d++)
        valid = parse_dimension(&extent, d, size, g_strstrip(parts[d]), arena);
    if (!valid)
        return FAIL(error, "%s takes X[,Y[,Z]], each a whole number from %d to 2^40%s, not '%s'",
                    size->key, size->least, least ? ", a macro or '*'" : " or a macro", text);
    *extent_for(facts, size) = least ? fill_in(*extent_for(facts, size), extent) : extent;
    return true;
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
    for (const SizeKey *size = size_keys; size->key; size++)
        if (strcmp(key, size->key) == 0)
            return parse_extent(facts, size, value, arena, error);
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

/* The global size and the number of groups say the same thing, so either replaces both. */
static Extent without_replaced(Extent weak, const LaunchFacts *strong)
{
    bool is_left = false;
    for (unsigned d = 0; d < 3; d++) {
        if (states(&strong->global_size, d) || states(&strong->groups, d)) {
            weak.value[d] = 0;
            weak.formula[d] = NULL;
        }
        is_left |= states(&weak, d);
    }
    return is_left ? weak : (Extent){0};
}

LaunchFacts facts_merge(LaunchFacts weak, const LaunchFacts *strong, Arena *arena)
{
    weak.global_size = fill_in(without_replaced(weak.global_size, strong), strong->global_size);
    weak.groups = fill_in(without_replaced(weak.groups, strong), strong->groups);
    weak.local_size = fill_in(weak.local_size, strong->local_size);
    weak.global_offset = strong->global_offset.count ? strong->global_offset : weak.global_offset;
    weak.sub_group_size = strong->sub_group_size ? strong->sub_group_size : weak.sub_group_size;
    weak.lockstep = strong->lockstep ? strong->lockstep : weak.lockstep;
    weak.arguments = concatenate(strong->arguments, weak.arguments, arena);
    weak.buffers = concatenate(strong->buffers, weak.buffers, arena);
    weak.assumptions = concatenate(strong->assumptions, weak.assumptions, arena);
    weak.aliases = concatenate(strong->aliases, weak.aliases, arena);
    return weak;
}

void facts_list_formulas(const LaunchFacts *facts, GPtrArray *formulas)
{
    LaunchFacts copy = *facts;
    for (const SizeKey *size = size_keys; size->key; size++)
        for (unsigned d = 0; d < 3; d++) {
            const char *formula = extent_for(&copy, size)->formula[d];
            if (formula)
                list_add_once(formulas, formula);
        }
}

bool facts_evaluate(LaunchFacts *facts, GHashTable *constants, GError **error)
{
    for (const SizeKey *size = size_keys; size->key; size++)
        for (unsigned d = 0; d < 3; d++) {
            Extent *extent = extent_for(facts, size);
            const char *formula = extent->formula[d];
            if (!formula)
                continue;
            const int64_t *value = constants ? g_hash_table_lookup(constants, formula) : NULL;
            if (!value)
                return FAIL(error,
                            "%s '%s' has no value: each name in it must be a macro for an "
                            "integer constant, and still be defined where the kernel ends",
                            size->key, formula);
            if (*value < size->least || *value > (int64_t)MAX_EXTENT)
                return FAIL(error, "%s '%s' is %" PRId64 ", which is not from %d to 2^40",
                            size->key, formula, *value, size->least);
            extent->value[d] = (uint64_t)*value;
            extent->formula[d] = NULL;
        }
    return true;
}
