/* The values that each kind of input may take, and the launch that a plan stands for. */
#include "analyzer/search/plan.h"

#include "analyzer/support/index_map.h"

#include <math.h>

/* Two groups can hide a fault that needs a first, a middle and a last one. */
enum {
    PLAUSIBLE_GROUPS = 4
};

static Choice literal(double value)
{
    return (Choice){OF_ONE, 0, value};
}

/* A stride so large and so unlike the others that rows, planes and parts do not meet. */
static Choice far_apart(uint32_t input, unsigned seed)
{
    return literal((double)(65536 + hash_mix(input, seed) % 65521) * 16);
}

static void add_integers(GArray *choices, const Usage *usage, uint32_t input)
{
    const Basis bound = usage->roles & ROLE_BOUND ? usage->bound : OF_WIDEST;
    const double scale = usage->scale;
    const Choice common[] = {{OF_WIDEST, 1, 0},
                             far_apart(input, 0),
                             literal(2 * scale * usage->step),
                             literal(1),
                             {OF_LOCAL_X, 1, 0},
                             {bound, 2 * scale, 0},
                             literal(4 * scale * usage->step),
                             {OF_ALL, 1, 0},
                             literal(16),
                             {bound, 1, -1},
                             {OF_GROUP, 2, 0},
                             literal(0),
                             {OF_WIDEST, 4, 0},
                             literal(1 << 28),
                             {bound, 0.5, 0},
                             literal(256),
                             literal(8),
                             {OF_GROUP, 0.5, 0},
                             literal(3),
                             literal(64),
                             {OF_WIDEST, 1, 2},
                             {OF_GLOBAL_Y, 1, 0},
                             {OF_GROUP, 1, 0},
                             literal(32),
                             literal(1024),
                             {OF_ALL, 16, 0}};
    /* Such a table often makes every other row or column take part. */
    const Choice stripes[] = {literal(0x0f0f0f0f), literal(0x33333333), literal(0x55555555),
                              literal(0x00ff00ff)};
    g_array_append_vals(choices, stripes, usage->roles & ROLE_BITS ? G_N_ELEMENTS(stripes) : 0);
    g_array_append_vals(choices, common, G_N_ELEMENTS(common));
}

static GArray *choices_for(const Planner *planner, uint32_t input)
{
    const Type *type = planner->flow->kernel->inputs[input].type;
    const Usage *usage = &planner->usages[input];
    const Choice contents[] = {literal(CONTENTS_ASCENDING),
                               literal(2),
                               literal(CONTENTS_MIXED),
                               literal(0),
                               {OF_WIDEST, 1, 0},
                               literal(1),
                               literal(CONTENTS_MIXED - 1),
                               literal(16),
                               {OF_ALL, 1, 0}};
    const Choice floats[] = {literal(1),   literal(0.5), literal(0),   literal(2),
                             literal(100), literal(-1),  literal(0.01)};
    GArray *choices = arena_array(planner->arena, sizeof(Choice));
    if (planner->stated->fixed[input])
        return choices;
    FOR_EACH (double, constant, usage->constants)
        if (fabs(*constant) < 0x1p31 && (type || *constant >= 0))
            g_array_append_vals(choices, (const Choice[]){literal(*constant)}, 1);
    if (!type)
        g_array_prepend_vals(choices, contents, G_N_ELEMENTS(contents));
    else if (type->scalar.is_float)
        g_array_append_vals(choices, floats, G_N_ELEMENTS(floats));
    else
        add_integers(choices, usage, input);
    FOR_EACH (double, constant, usage->constants)
        if (fabs(*constant) < 0x1p31 && type)
            g_array_append_vals(choices,
                                (const Choice[]){literal(*constant + 1), literal(*constant - 1)},
                                1 + (*constant > 0));
    return choices;
}

Planner *planner_new(const Slice *slice, const Stated *stated, Arena *arena)
{
    Planner *planner = ARENA_NEW(arena, Planner, 1);
    *planner = (Planner){.flow = slice->flow, .slice = slice, .stated = stated, .arena = arena};
    for (const Instr *instr = slice->flow->kernel->instrs;
         instr < slice->flow->kernel->instrs + slice->flow->kernel->instr_count; instr++)
        if (op_accesses(instr->op))
            planner->in_addresses |= flow_operand(slice->flow, instr, 0).depends;
    planner_find_shapes(planner);
    planner_find_usages(planner);
    for (uint32_t i = 0; i < stated->kernel->input_count; i++)
        planner->usages[i].choices = choices_for(planner, i);
    return planner;
}

static Choice preset_integer(const Usage *usage, uint32_t input, Preset preset)
{
    const unsigned roles = usage->roles;
    if ((roles & ROLE_SHIFT) || (roles & (ROLE_MARGIN | ROLE_STRIDE)) == ROLE_MARGIN)
        return literal((roles & ROLE_SHIFT) || preset == ALL_SMALL ? 2 : 4);
    if (preset == ALL_WIDE)
        return (Choice){OF_WIDEST, 1, 0};
    if (preset == ALL_SIXTEEN || preset == ALL_FOUR)
        return literal(preset == ALL_FOUR ? 4 : 16);
    if ((roles & ROLE_DIVISOR) && !(roles & ROLE_BOUND && preset == PLANES))
        return literal((preset == ALL_SMALL ? 2 : 4) * usage->scale);
    const double two_trips = 2 * usage->step * usage->scale;
    if ((roles & ROLE_BOUND) && usage->step > 1 && usage->bound <= OF_GROUP)
        return literal(two_trips);
    if (roles & ROLE_BOUND)
        return (Choice){usage->bound, (roles & ROLE_TRIPS ? 2 : 1) * usage->scale, 0};
    if (roles & ROLE_TRIPS)
        return (roles & ROLE_STRIDE) && (preset == PLANES || preset == OTHER_STRIDES)
                   ? (Choice){OF_WIDEST, 1, 0}
                   : literal(two_trips);
    if (preset == ALL_SMALL || (roles & (ROLE_SWITCH | ROLE_STRIDE)) == ROLE_SWITCH)
        return literal(preset == ALL_SMALL ? 1 : 2);
    if (preset == FREE_STRIDES || (preset == OTHER_STRIDES && (roles & ROLE_STRIDE)))
        return far_apart(input, preset);
    return roles & ROLE_STRIDE ? (Choice){preset == PLANES ? OF_ALL : OF_WIDEST, usage->scale, 0}
                               : literal(2);
}

Plan planner_preset(const Planner *planner, uint32_t shape, unsigned preset)
{
    const Kernel *kernel = planner->flow->kernel;
    const Plan plan = {.shape = shape,
                       .choices = ARENA_NEW(planner->arena, Choice, kernel->input_count)};
    unsigned thresholds = 0; /* two are usually the ends of a range */
    unsigned plain = 0;
    const Depends in_addresses = planner->in_addresses;
    for (uint32_t i = 0; i < kernel->input_count; i++) {
        const Usage *usage = &planner->usages[i];
        const Type *type = kernel->inputs[i].type;
        if (!type)
            plan.choices[i] = literal(usage->roles & ROLE_COUNTER ? 0 : CONTENTS_ASCENDING);
        else if (preset == NESTED_SIZES &&
                 kernel->params[kernel->inputs[i].param].kind == PARAM_IMAGE)
            plan.choices[i] = (Choice){OF_WIDEST, usage->scale, 0}; /* it covers the launch */
        else if (!usage->roles && !(in_addresses & flow_input(i)))  /* unlike each other, 0 and 1 */
            plan.choices[i] = literal(type->scalar.is_float ? 1.25 + 0.125 * i : 2 + plain++);
        else if (type->scalar.is_float)
            plan.choices[i] =
                literal((usage->roles & ROLE_THRESHOLD) && thresholds++ % 2 == 0 ? 0.5 : 1);
        else
            plan.choices[i] = preset_integer(usage, i, preset);
    }
    return plan;
}

Plan plan_copy(const Planner *planner, Plan plan)
{
    plan.choices = arena_copy(planner->arena, plan.choices, planner->flow->kernel->input_count,
                              sizeof(Choice));
    return plan;
}

uint32_t plan_width(unsigned index)
{
    static const uint32_t widths[WIDTH_COUNT] = {16, 64, 32, 8};
    return widths[index % WIDTH_COUNT];
}

static void resolve_sizes(const Planner *planner, Plan plan, Launch *launch)
{
    const Shape *shape = &g_array_index(planner->shapes, Shape, plan.shape);
    const Stated *stated = planner->stated;
    const unsigned across =
        (planner->flow->global_ids | planner->flow->group_ids) & ~(plan.flat ? 1U << plan.flat : 0);
    *launch = (Launch){.dimensions = planner->dimensions, .sub_group_size = stated->sub_group_size};
    /* Kernels fill their sub-groups. */
    const uint64_t items = shape_items(shape);
    for (unsigned w = plan.width; !launch->sub_group_size; w++)
        if (w >= WIDTH_COUNT || items % plan_width(w) == 0)
            launch->sub_group_size = plan_width(w);
    for (unsigned d = 0; d < 3; d++) {
        const uint64_t size = shape->local_size[d];
        /* A fixed array that the global id indexes is overrun only if there are groups enough. */
        const uint64_t farthest =
            MAX(MAX(plan.focus[0][d], plan.focus[1][d]), d == 0 ? planner->id_reach : 0);
        const uint64_t enough = MAX(PLAUSIBLE_GROUPS, farthest / size + 1);
        const uint64_t groups = stated->groups.count ? stated->groups.value[d]
                                : across >> d & 1    ? enough
                                                     : 1;
        launch->local_size[d] = size;
        launch->global_size[d] =
            stated->global_size.count ? stated->global_size.value[d] : groups * size;
        launch->global_offset[d] = stated->global_offset.count ? stated->global_offset.value[d] : 0;
    }
}

static double basis_value(const Launch *launch, Basis basis)
{
    const uint64_t *global = launch->global_size, *offset = launch->global_offset;
    switch (basis) {
    case OF_ONE:
        return 1;
    case OF_GROUP:
        return (double)launch_group_size(launch);
    case OF_WIDEST:
        return (double)MAX(MAX(global[0] + offset[0], global[1] + offset[1]),
                           global[2] + offset[2]);
    case OF_ALL:
        return (double)global[0] * (double)global[1] * (double)global[2];
    default:
        return (double)(basis < OF_GROUP
                            ? launch->local_size[basis - OF_LOCAL_X]
                            : global[basis - OF_GLOBAL_X] + offset[basis - OF_GLOBAL_X]);
    }
}

bool plan_resolve(const Planner *planner, Plan plan, uint32_t keep, Launch *launch)
{
    const Stated *stated = planner->stated;
    const Kernel *kernel = stated->kernel;
    resolve_sizes(planner, plan, launch);
    launch->inputs =
        arena_copy(planner->arena, stated->values, kernel->input_count, sizeof(int64_t));
    for (uint32_t i = 0; i < kernel->input_count; i++) {
        const Choice choice = plan.choices[i];
        const double value = choice.times * basis_value(launch, choice.basis) + choice.plus;
        if (!stated->fixed[i])
            launch->inputs[i] = kernel->inputs[i].type ? input_bits(&kernel->inputs[i], value)
                                                       : (int64_t)fmin(value, INT32_MAX);
    }
    return stated_satisfy(stated, launch->inputs, keep);
}
