/* Measures each launch by its sizes and by the words of its values, and keeps those at the ends
 * and one for each path. */
#include "runtime_verify/run/recording.h"

#include "runtime_verify/capture/record.h"

/* Fills `measures` with numbers that line up between launches with one pattern. */
static void measure(const HostLaunch *launch, GArray *measures, GString *pattern)
{
    const uint64_t *global = launch->facts.global_size.value;
    const long double items = (long double)global[0] * global[1] * global[2];
    g_array_append_val(g_array_set_size(measures, 0), items);
    g_string_printf(pattern, "%u", launch->facts.local_size.count != 0);
    for (unsigned d = 0; d < 3; d++) {
        const long double sizes[] = {global[d], launch->facts.local_size.value[d],
                                     launch->facts.global_offset.value[d]};
        g_array_append_vals(measures, sizes, G_N_ELEMENTS(sizes));
    }
    for (uint32_t i = 0; i < launch->argument_count; i++) {
        const HostArgument *argument = &launch->arguments[i];
        const size_t size = argument->value ? argument->size : 0;
        const long double room[] = {argument->size,           argument->size / items,
                                    argument->offset,         argument->sides.value[0],
                                    argument->sides.value[1], argument->sides.value[2]};
        g_array_append_vals(measures, room, G_N_ELEMENTS(room));
        g_string_append_printf(pattern, " %zu,%u,%d%d%d", size, argument->base,
                               argument->is_read_only, argument->is_write_only,
                               argument->is_unfetched);
        for (unsigned w = 0; word_at(size, w).size; w++) {
            const uint64_t bits = word_read(argument->value, word_at(size, w));
            const long double both[] = {bits, (int64_t)bits};
            g_array_append_vals(measures, both, G_N_ELEMENTS(both));
        }
    }
}

typedef struct {
    long double least, greatest;
    guint at_least, at_greatest;
} Bounds;

/* For each pattern of buffers, an array of Bounds. */
static GPtrArray *find_bounds(const GArray *launches, Arena *arena)
{
    GPtrArray *all = arena_list(arena);
    GHashTable *known = arena_table(arena, g_str_hash, g_str_equal);
    GArray *measures = arena_array(arena, sizeof(long double));
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (guint l = 0; l < launches->len; l++) {
        measure(&g_array_index(launches, HostLaunch, l), measures, pattern);
        GArray *bounds = g_hash_table_lookup(known, pattern->str);
        const bool is_first = !bounds;
        if (is_first) {
            bounds = g_array_set_size(arena_array(arena, sizeof(Bounds)), measures->len);
            g_hash_table_insert(known, arena_strdup(arena, pattern->str), bounds);
            g_ptr_array_add(all, bounds);
        }
        for (guint m = 0; m < measures->len; m++) {
            const long double value = g_array_index(measures, long double, m);
            Bounds *own = &g_array_index(bounds, Bounds, m);
            if (is_first || value < own->least)
                *own = (Bounds){value, own->greatest, l, own->at_greatest};
            if (is_first || value > own->greatest)
                *own = (Bounds){own->least, value, own->at_least, l};
        }
    }
    return all;
}

GArray *launches_sample(const GArray *launches, const uint64_t *paths, Arena *arena)
{
    g_autoptr(Arena) scratch = arena_new();
    bool *taken = ARENA_NEW(scratch, bool, launches->len);
    for (uint64_t i = 0; i < SAMPLE_SIZE; i++)
        taken[i * (launches->len - 1) / (SAMPLE_SIZE - 1)] = true;
    GHashTable *seen = arena_table(scratch, g_int64_hash, g_int64_equal);
    for (guint l = 0; l < launches->len; l++)
        taken[l] |= paths[l] && g_hash_table_add(seen, (void *)&paths[l]);
    const GPtrArray *patterns = find_bounds(launches, scratch);
    for (guint p = 0; p < MIN(patterns->len, SAMPLE_SIZE); p++)
        FOR_EACH (Bounds, bounds, (GArray *)patterns->pdata[p])
            taken[bounds->at_least] = taken[bounds->at_greatest] = true;
    GArray *sample = arena_array(arena, sizeof(HostLaunch));
    for (guint l = 0; l < launches->len; l++)
        if (taken[l])
            g_array_append_val(sample, g_array_index(launches, HostLaunch, l));
    return sample;
}
