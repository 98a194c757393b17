/* Only conditions that a person would state are proposed: on the shape of a group, and that strides
 * are large enough. "n is 64" would prove much and promise nothing. */
#include "analyzer/solver/conditions.h"

#include <inttypes.h>

enum {
    MOST_CONDITIONS = 160
};

static void say_shape(const Search *search, const Launch *launch, Geometry geometry,
                      GPtrArray *words)
{
    const Stated *stated = search->stated;
    Arena *arena = search->arena;
    bool one_group = true, whole_shape = true;
    const char *shape = "";
    for (unsigned d = 0; d < MIN(launch->dimensions, 3); d++) {
        one_group &= geometry.groups[d] == 1;
        whole_shape &= geometry.local_size[d] != 0;
        shape = arena_printf(arena, "%s%s%" PRIu64, shape, d ? " x " : "", launch->local_size[d]);
    }
    if (!stated->global_size.count && !stated->groups.count) {
        g_ptr_array_add(words, arena_printf(arena, "%u-D launch", launch->dimensions));
        for (unsigned d = 0; d < MIN(launch->dimensions, 3); d++)
            if (one_group ? d == 0 : geometry.groups[d] == 1)
                g_ptr_array_add(words, one_group
                                           ? "one work-group"
                                           : arena_printf(arena, "one work-group in %c", "xyz"[d]));
    }
    if (whole_shape && !stated->local_size.count)
        g_ptr_array_add(words, arena_printf(arena, "local size is %s", shape));
    for (unsigned d = 0; d < MIN(launch->dimensions, 3); d++)
        if (!whole_shape && geometry.local_size[d] == 1)
            g_ptr_array_add(words, arena_printf(arena, "local size %c is 1", "xyz"[d]));
}

Geometry conditions_geometry(const Search *search, const Launch *launch, bool fixes_local_size,
                             GPtrArray *words)
{
    const Stated *stated = search->stated;
    Geometry geometry = {.dimensions = launch->dimensions,
                         .sub_group_size = stated->sub_group_size};
    for (unsigned d = 0; d < 3; d++) {
        const uint64_t local = launch->local_size[d], groups = launch_groups(launch, d);
        const bool has_local = fixes_local_size || stated->local_size.count || local == 1;
        geometry.local_size[d] = has_local ? local : 0;
        geometry.global_size[d] = stated->global_size.count ? launch->global_size[d] : 0;
        geometry.groups[d] =
            stated->groups.count || (stated->global_size.count ? has_local : groups == 1) ? groups
                                                                                          : 0;
        geometry.global_offset[d] = launch->global_offset[d];
    }
    say_shape(search, launch, geometry, words);
    if (fixes_local_size && search->flow->sees_sub_groups && !stated->sub_group_size) {
        geometry.sub_group_size = launch->sub_group_size;
        g_ptr_array_add(
            words, arena_printf(search->arena, "sub-group size is %u", launch->sub_group_size));
    }
    return geometry;
}

/* A size or an argument, with its value in the clean launch. */
typedef struct {
    const Term *term;
    const char *name;
    double value;
    bool is_stride;
} Quantity;

typedef struct {
    Conditions conditions;
    Terms *terms;
    Arena *arena;
} Proposer;

static void propose_at_least(const Proposer *proposer, const Quantity *large, const Quantity *small)
{
    const Term *truth = term_at_most(proposer->terms, small->term, large->term);
    if (large->value < small->value || truth->kind == TERM_TRUTH ||
        proposer->conditions.truths->len == MOST_CONDITIONS ||
        g_ptr_array_find(proposer->conditions.truths, truth, NULL))
        return;
    g_ptr_array_add(proposer->conditions.truths, (void *)truth);
    g_ptr_array_add(proposer->conditions.words,
                    arena_printf(proposer->arena, "%s >= %s", large->name, small->name));
}

static Quantity product_of(const Proposer *proposer, const Quantity *a, const Quantity *b)
{
    return (Quantity){term_multiply(proposer->terms, a->term, b->term),
                      arena_printf(proposer->arena, "%s * %s", a->name, b->name),
                      a->value * b->value, false};
}

static Quantity constant(const Proposer *proposer, int value)
{
    return (Quantity){term_number(proposer->terms, value),
                      arena_printf(proposer->arena, "%d", value), value, false};
}

/* The free integer arguments that bear on shared work. */
static GArray *find_arguments(const Search *search, const Launch *launch, const Encoder *encoder)
{
    const Kernel *kernel = encoder->kernel;
    GArray *arguments = arena_array(encoder->arena, sizeof(Quantity));
    Depends in_addresses = 0, in_guards = 0;
    for (const Instr *instr = kernel->instrs; instr < kernel->instrs + kernel->instr_count; instr++)
        if (slice_watches(search->planner->slice, instr)) {
            in_addresses |= flow_operand(search->flow, instr, 0).depends;
            in_guards |= search->flow->guards[instr->block];
        }
    for (uint32_t i = 0; i < kernel->input_count; i++) {
        const Quantity argument = {encoder->inputs[i], kernel->inputs[i].name,
                                   (double)launch->inputs[i], in_addresses & flow_input(i)};
        if (argument.term && !term_is_number(argument.term) &&
            ((in_addresses | in_guards) & flow_input(i)))
            g_array_append_val(arguments, argument);
    }
    return arguments;
}

Conditions conditions_propose(const Search *search, const Launch *launch, Encoder *encoder)
{
    Arena *arena = encoder->arena;
    const Proposer proposer = {{arena_list(arena), arena_list(arena)}, encoder->terms, arena};
    const GArray *arguments = find_arguments(search, launch, encoder);
    GArray *extents = arena_array(arena, sizeof(Quantity));
    g_array_append_vals(extents, arguments->data, arguments->len);
    for (unsigned d = 0; d < launch->dimensions; d++)
        g_array_append_vals(extents,
                            &(Quantity){encoder->global_size[d],
                                        arena_printf(arena, "global size %c", "xyz"[d]),
                                        (double)launch->global_size[d], false},
                            1);
    for (int least = 0; least <= 1; least++)
        FOR_EACH (Quantity, argument, arguments) {
            const Quantity bound = constant(&proposer, least);
            propose_at_least(&proposer, argument, &bound);
        }
    for (int scale = 1; scale <= 4; scale *= 2)
        FOR_EACH (Quantity, stride, arguments)
            FOR_EACH (Quantity, extent, extents) {
                const Quantity factor = constant(&proposer, scale),
                               bound =
                                   scale == 1 ? *extent : product_of(&proposer, &factor, extent);
                if (stride->is_stride && extent->term != stride->term &&
                    (scale == 1 || extents->len <= 8))
                    propose_at_least(&proposer, stride, &bound);
            }
    FOR_EACH (Quantity, stride, arguments)
        FOR_EACH (Quantity, inner, arguments)
            FOR_EACH (Quantity, extent, extents) {
                const Quantity bound = product_of(&proposer, inner, extent);
                if (stride->is_stride && inner->is_stride && inner != stride &&
                    extent->term != stride->term && extent->term != inner->term &&
                    !extent->is_stride)
                    propose_at_least(&proposer, stride, &bound);
            }
    return proposer.conditions;
}
