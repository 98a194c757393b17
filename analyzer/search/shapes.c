/* Plausible shapes of a work-group, ranked by the hints that a kernel gives: the constants that
 * multiply its ids and step its loops, and the lengths of its local arrays. */
#include "analyzer/search/plan.h"

#include "analyzer/model/builtins.h"

enum {
    FEWEST_ITEMS = 16,
    USUAL_ITEMS = 256,
    MOST_ITEMS = 1024,
    MOST_SHAPES = 64,
    TOTAL = 3
};

typedef struct {
    Planner *planner;
    const Kernel *kernel;
    int merits[TOTAL + 1][MOST_ITEMS + 1]; /* of each size in each dimension, and in total */
    int64_t per_group[3];                  /* the first constant that multiplies the group id */
    int64_t
        widest_test[TOTAL + 1]; /* the largest power of two that the local id is compared with */
    unsigned may_be_flat;       /* the dimensions that writes to local memory ignore */
    unsigned varies;            /* the dimensions in which a group may be wider than 1 */
} Hints;

static void hint(Hints *hints, unsigned dimension, int64_t size, int merit)
{
    if (size >= 4 && size <= MOST_ITEMS)
        hints->merits[dimension][size] = MAX(hints->merits[dimension][size], merit);
}

static unsigned first_axis(Depends depends)
{
    return depends & ON_X ? 0 : depends & ON_X << 1 ? 1 : 2;
}

static void hint_from_arithmetic(Hints *hints, const Instr *instr, uint32_t side)
{
    const Register *number = &hints->kernel->registers[kernel_operand(hints->kernel, instr, side)];
    const Depends other = flow_operand(hints->planner->flow, instr, !side).depends,
                  ids = other & ON_IDS;
    const Instr *source =
        kernel_definition(hints->kernel, kernel_operand(hints->kernel, instr, !side));
    const unsigned axes = other / ON_X & 7,
                   axis = __builtin_popcount(axes) == 1 ? first_axis(other) : TOTAL;
    if (!number->is_constant || (other & ON_DATA))
        return;
    const bool scales_id = instr->op == OP_MUL && axis != TOTAL && number->value > 1;
    if (scales_id && ids == ON_GROUP)
        hints->per_group[axis] = hints->per_group[axis] ? hints->per_group[axis] : number->value;
    if (scales_id && ids == ON_ITEM && hints->per_group[axis] % number->value == 0)
        hint(hints, axis, hints->per_group[axis] / number->value, 3);
    if (scales_id && ids == ON_GROUP) {
        hint(hints, axis, number->value, 3);
        hint(hints, TOTAL, number->value, 1);
    } else if (scales_id && ids == ON_ITEM && axis == 1)
        hint(hints, 0, number->value, 3);
    else if (instr->op == OP_ADD && ids == ON_ITEM && source && source->op == OP_PHI &&
             number->value >= 4)
        hint(hints, axis, number->value, 3);
    else if ((instr->op == OP_UDIV || instr->op == OP_SDIV) && ids == ON_ITEM && side == 1 &&
             number->value >= 16)
        hint(hints, axis, 4 * number->value, 2); /* the group is several teams of this size */
    else if (instr->op >= OP_EQ && (ids == ON_ITEM || (other & ~(Depends)ON_TRIP) == ON_SIZE)) {
        hint(hints, axis, number->value + (number->value & 1), 1);
        hint(hints, axis, (number->value + (number->value & 1)) * 2, 1);
        if (ids == ON_ITEM && number->value <= USUAL_ITEMS / 2 &&
            (number->value & (number->value - 1)) == 0)
            hints->widest_test[axis] = MAX(hints->widest_test[axis], number->value);
    }
}

static void hint_from_array(Hints *hints, const Type *type)
{
    int64_t total = 1;
    for (; type->kind == TYPE_ARRAY; type = type->element) {
        total *= (int64_t)MIN(type->count, MOST_ITEMS + 1);
        total = MIN(total, MOST_ITEMS + 1);
        for (unsigned d = 0; d < 2; d++)
            hint(hints, d, (int64_t)type->count, 1 + (type->count % 2 == 0));
    }
    hint(hints, TOTAL, total, total <= USUAL_ITEMS ? 2 : 0);
}

/* Whether `reg` grows with the global id, without limit. */
static bool follows_global_id(const Kernel *kernel, Reg reg, unsigned depth)
{
    const Instr *instr = kernel_definition(kernel, reg);
    const uint32_t owner = kernel->registers[reg].function;
    if (depth > 8)
        return false;
    if (owner != NONE && owner != 0)
        return follows_global_id(
            kernel,
            kernel_operand(
                kernel, &kernel->instrs[g_array_index(kernel->functions[owner].calls, uint32_t, 0)],
                reg - kernel->functions[owner].params.first),
            depth + 1);
    if (!instr || instr->op == OP_QUERY)
        return instr && (instr->variant == QUERY_GLOBAL_ID || instr->variant == QUERY_GROUP_ID);
    return (instr->op == OP_ADD || instr->op == OP_MUL || instr->op == OP_OFFSET ||
            (instr->op == OP_AND && instr->variant == AND_RESIZES)) &&
           (follows_global_id(kernel, kernel_operand(kernel, instr, 0), depth + 1) ||
            follows_global_id(kernel, kernel_operand(kernel, instr, 1), depth + 1));
}

static void gather_hints(Hints *hints)
{
    const Kernel *kernel = hints->kernel;
    const Flow *flow = hints->planner->flow;
    Targets by_global_id = 0;
    for (uint32_t i = 0; i < kernel->instr_count; i++) {
        const Instr *instr = &kernel->instrs[i];
        if (!hints->planner->slice->instrs[i])
            continue;
        const bool asks_width = instr->op == OP_QUERY && instr->variant >= QUERY_SUB_GROUP_ID &&
                                instr->variant <= QUERY_SUB_GROUP_COUNT;
        hints->planner->widths_matter |= !hints->planner->stated->sub_group_size &&
                                         (asks_width || (instr->flags & INSTR_SUB_GROUP));
        for (uint32_t side = 0; side < 2 && instr->op <= OP_ULE && flow->sees_groups; side++)
            hint_from_arithmetic(hints, instr, side);
        /* If all work-items along an axis would store to one element, there can be only one. */
        const Depends told_apart = op_accesses(instr->op) ? flow_operand(flow, instr, 0).depends |
                                                                flow->guards[instr->block]
                                                          : 0;
        if (instr->op == OP_STORE && (flow_writes(flow, instr) & flow->local) &&
            (flow_operand(flow, instr, 0).depends & ON_ITEM) && flow->synchronises)
            hints->may_be_flat |= ~(flow_operand(flow, instr, 0).depends / ON_X) &
                                  (told_apart & ON_INPUTS ? 7 : ~(told_apart / ON_X)) & 7;
        if (op_accesses(instr->op) && (flow_operand(flow, instr, 0).targets & flow->local) &&
            follows_global_id(kernel, kernel_operand(kernel, instr, 0), 0))
            by_global_id |= flow_operand(flow, instr, 0).targets;
    }
    for (unsigned d = 0; d <= TOTAL; d++) /* that test is meant to split the group */
        if (hints->widest_test[d] >= FEWEST_ITEMS)
            hint(hints, d, 2 * hints->widest_test[d], 3);
    for (uint32_t o = 0; o < kernel->object_count; o++) {
        const Object *object = &kernel->objects[o];
        if (object->space != SPACE_LOCAL || !object->size || object->type->kind != TYPE_ARRAY)
            continue;
        hint_from_array(hints, object->type);
        if (flow->object_bits[o] & by_global_id)
            hints->planner->id_reach = MAX(hints->planner->id_reach, object->type->count);
    }
}

static bool is_candidate(const Hints *hints, unsigned d, uint64_t size)
{
    const Extent *global = &hints->planner->stated->global_size;
    if (!(hints->varies >> d & 1) || (global->count && global->value[d] == 1))
        return size == 1;
    if (global->count && global->value[d] % size)
        return false;
    const bool is_alone = hints->varies == 1U << d;
    if (size == 1)
        return !is_alone && (hints->may_be_flat >> d & 1);
    return ((size & (size - 1)) == 0 || hints->merits[d][size] ||
            (is_alone && hints->merits[TOTAL][size]) || global->count);
}

static void add_shape(Hints *hints, const uint64_t size[3])
{
    const Stated *stated = hints->planner->stated;
    const uint64_t total = size[0] * size[1] * size[2];
    Shape shape = {{size[0], size[1], size[2]},
                   total < FEWEST_ITEMS,
                   {[TOTAL] = hints->merits[TOTAL][total]},
                   16 * hints->merits[TOTAL][total]};
    bool one_group = stated->global_size.count, is_flat = false;
    for (unsigned d = 0; d < 3; d++) {
        shape.hints[d] = hints->merits[d][size[d]];
        shape.merit += 16 * shape.hints[d];
        is_flat |= size[d] == 1 && (hints->varies >> d & 1);
        one_group &= size[d] == stated->global_size.value[d];
    }

    if (stated->sub_group_size && total % stated->sub_group_size)
        shape.merit -= 256;
    if (shape.is_small && shape.merit <= 0 && !stated->global_size.count && total > 1)
        return;
    /* Among equals: few work-items, square or wider than tall, and a power of two. */
    const int skew = (int)g_bit_storage(size[0]) - (int)g_bit_storage(size[1]);
    shape.merit -= (int)g_bit_storage(total) * 2 + (size[1] > 1 ? ABS(skew) + 2 * (skew < 0) : 0) +
                   (int)g_bit_storage(size[2]) + (total & (total - 1) ? 40 : 0) +
                   (total > USUAL_ITEMS ? 12 * (int)g_bit_storage(total / USUAL_ITEMS) : 0) -
                   (is_flat ? 16 : 0) + (one_group ? 64 : 0) +
                   (shape.is_small ? 1024 + 4 * (FEWEST_ITEMS - (int)total) : 0);
    g_array_append_val(hints->planner->shapes, shape);
}

static void enumerate(Hints *hints, uint64_t size[3], unsigned d, uint64_t room)
{
    if (d == 3) {
        add_shape(hints, size);
        return;
    }
    for (size[d] = 1; size[d] <= (hints->varies >> d & 1 ? room : 1); size[d]++)
        if (is_candidate(hints, d, size[d]))
            enumerate(hints, size, d + 1, room / size[d]);
}

static int compare_merit(const void *left, const void *right)
{
    return ((const Shape *)right)->merit - ((const Shape *)left)->merit;
}

void planner_find_shapes(Planner *planner)
{
    const Flow *flow = planner->flow;
    const Stated *stated = planner->stated;
    g_autofree Hints *hints = g_new0(Hints, 1);
    hints->planner = planner;
    hints->kernel = flow->kernel;
    /* A kernel that cooperates by some local ids expects the group to extend along those alone. */
    hints->varies = flow->local_ids && (flow->local || flow->synchronises)
                        ? flow->local_ids
                        : flow->local_ids | flow->global_ids;
    gather_hints(hints);
    planner->dimensions = MAX(MAX(stated->global_size.count, stated->local_size.count),
                              MAX(stated->groups.count, stated->global_offset.count));
    planner->dimensions = MAX(planner->dimensions,
                              g_bit_storage(flow->local_ids | flow->global_ids | flow->group_ids));
    planner->shapes = arena_array(planner->arena, sizeof(Shape));
    if (!stated->local_size.count)
        enumerate(hints, (uint64_t[3]){0}, 0, MOST_ITEMS);
    g_array_sort(planner->shapes, compare_merit);
    g_array_set_size(planner->shapes, CLAMP(planner->shapes->len, 1, MOST_SHAPES));
    for (unsigned d = 0; d < 3; d++) {
        uint64_t *size = &g_array_index(planner->shapes, Shape, 0).local_size[d];
        *size = stated->local_size.count ? stated->local_size.value[d] : MAX(*size, 1);
    }
}
