/* Walks the neighbours of a plan: whole presets, other shapes, one input at a time with every
 * input's best choice before any input's second, and at last several inputs at random. */
#include "analyzer/search/search.h"

enum {
    FEW_SHAPES = 3,
    MANY_SHAPES = 16,
    FULL_ROUND_EVERY = 4,
    CHOICE_ROUNDS = 28,
    RANDOM_MOVES = 200
};

Moves moves_new(Search *search, Depends depends)
{
    const Planner *planner = search->planner;
    Moves moves = {search, arena_array(search->arena, sizeof(uint32_t)),
                   (planner->shapes->len > 1 || planner->widths_matter) &&
                       (depends & (ON_IDS | ON_SIZE)),
                   .allows_zero = true};
    for (uint32_t i = 0; i < search->flow->kernel->input_count; i++)
        if ((depends & flow_input(i)) && planner->usages[i].choices->len &&
            (search->target || !(planner->usages[i].roles & ROLE_COUNTER)))
            g_array_append_val(moves.inputs, i);
    return moves;
}

static uint32_t pick(Search *search, uint32_t count)
{
    return (uint32_t)(hash_mix(search->random++, 0) % count);
}

static bool choose(const Moves *moves, Plan *plan, uint32_t input, uint32_t rank)
{
    const Usage *usage = &moves->search->planner->usages[input];
    if (rank >= usage->choices->len)
        return false;
    const Choice choice = g_array_index(usage->choices, Choice, rank);
    const bool is_scalar = moves->search->flow->kernel->inputs[input].type;
    if (is_scalar && choice.times == 0 && choice.plus == 0 && !moves->allows_zero &&
        !(usage->roles & ROLE_SWITCH))
        return false;
    plan->choices[input] = choice;
    return true;
}

static bool reshape(const Moves *moves, Plan *plan, uint32_t shape)
{
    const Shape *to = &g_array_index(moves->search->planner->shapes, Shape, shape);
    if (!moves->reshapes || (to->is_small && !moves->allows_small) ||
        (moves->most_items && shape_items(to) > moves->most_items &&
         to->hints[0] + to->hints[1] + to->hints[2] + to->hints[3] <= 0))
        return false;
    plan->shape = shape;
    return true;
}

/* The group grows with its sub-groups, if it must. */
static bool change_width(const Moves *moves, Plan *plan, unsigned width)
{
    const GArray *shapes = moves->search->planner->shapes;
    plan->width = width;
    uint64_t fewest = shape_items(&g_array_index(shapes, Shape, plan->shape)) % plan_width(width)
                          ? UINT64_MAX
                          : 0;
    for (uint32_t s = 0; s < shapes->len; s++) {
        const uint64_t items = shape_items(&g_array_index(shapes, Shape, s));
        if (items % plan_width(width) == 0 && items < fewest) {
            fewest = items;
            plan->shape = s;
        }
    }
    return true;
}

/* A preset for the inputs that are worth changing; the others keep their choices. */
static bool apply_preset(const Moves *moves, Plan *plan, unsigned preset)
{
    const Plan fresh = planner_preset(moves->search->planner, plan->shape, preset);
    FOR_EACH (uint32_t, input, moves->inputs)
        if (moves->search->flow->kernel->inputs[*input].type)
            plan->choices[*input] = fresh.choices[*input];
    return moves->inputs->len;
}

/* Moves apart the inputs that are nothing but strides, and keeps whatever else was found. */
static bool spread_strides(const Moves *moves, Plan *plan, Preset preset)
{
    const Plan fresh = planner_preset(moves->search->planner, plan->shape, preset);
    FOR_EACH (uint32_t, input, moves->inputs)
        if (moves->search->planner->usages[*input].roles == ROLE_STRIDE)
            plan->choices[*input] = fresh.choices[*input];
    return true;
}

/* Gives a bound the value of another, as for a matrix that must be square. */
static bool equate(const Moves *moves, Plan *plan, unsigned position)
{
    const uint32_t *inputs = &g_array_index(moves->inputs, uint32_t, 0);
    const uint32_t to = inputs[position],
                   from = inputs[(position + moves->round + 1) % moves->inputs->len];
    const Usage *usages = moves->search->planner->usages;
    const Input *all = moves->search->flow->kernel->inputs;
    if (!(usages[to].roles & usages[from].roles & ROLE_BOUND) || !all[to].type || !all[from].type)
        return false;
    plan->choices[to] = plan->choices[from];
    return true;
}

static bool scramble(const Moves *moves, Plan *plan)
{
    Search *search = moves->search;
    if (moves->inputs->len + moves->reshapes < 2)
        return false;
    if (pick(search, 4) == 0)
        apply_preset(moves, plan, pick(search, PRESET_COUNT));
    if (pick(search, 3) == 0)
        reshape(moves, plan, pick(search, 1 + pick(search, search->planner->shapes->len)));
    for (uint32_t left = 1 + pick(search, 3); left > 0; left--) {
        const uint32_t input =
            g_array_index(moves->inputs, uint32_t, pick(search, moves->inputs->len));
        choose(moves, plan, input,
               pick(search, 1 + pick(search, search->planner->usages[input].choices->len)));
    }
    return true;
}

typedef enum {
    MOVE_WIDTH,
    MOVE_EARLY_SHAPE,
    MOVE_STRIDES,
    MOVE_PRESET,
    MOVE_FLAT,
    MOVE_SHAPE,
    MOVE_INPUT,
    MOVE_EQUATE,
    MOVE_KINDS
} MoveKind;

/* A round has a few shapes and one choice for each input; some rounds also have the other moves. */
static unsigned moves_in_round(const Moves *moves, MoveKind kind)
{
    const bool is_full = moves->round % FULL_ROUND_EVERY == 0;
    switch (kind) {
    case MOVE_WIDTH:
        return moves->reshapes && moves->search->planner->widths_matter ? WIDTH_COUNT : 0;
    case MOVE_EARLY_SHAPE:
        return moves->shapes_first ? MANY_SHAPES : 0;
    case MOVE_STRIDES:
        return is_full && moves->search->target ? 2 : 0;
    case MOVE_PRESET:
        return is_full ? PRESET_COUNT : 0;
    case MOVE_FLAT:
        return is_full && moves->allows_flat ? 2 : 0;
    case MOVE_SHAPE:
        return moves->shapes_first                                       ? 0
               : moves->search->target && moves->search->flow->local_ids ? MANY_SHAPES
                                                                         : FEW_SHAPES;
    case MOVE_EQUATE:
        return moves->search->target && moves->round + 1 < moves->inputs->len ? moves->inputs->len
                                                                              : 0;
    default:
        return moves->inputs->len;
    }
}

static bool make_move(Moves *moves, Plan *plan, uint32_t *changed)
{
    if (moves->round >= CHOICE_ROUNDS) {
        moves->round++;
        return scramble(moves, plan);
    }
    unsigned position = moves->position++;
    MoveKind kind = MOVE_WIDTH;
    for (; kind < MOVE_KINDS && position >= moves_in_round(moves, kind); kind++)
        position -= moves_in_round(moves, kind);
    switch (kind) {
    case MOVE_WIDTH:
        return change_width(moves, plan, position);
    case MOVE_STRIDES:
        return spread_strides(moves, plan, position ? OTHER_STRIDES : FREE_STRIDES);
    case MOVE_PRESET:
        return apply_preset(moves, plan, position);
    case MOVE_FLAT:
        plan->flat = position + 1;
        return true;
    case MOVE_EARLY_SHAPE:
    case MOVE_SHAPE:
        return reshape(moves, plan,
                       (moves->round * moves_in_round(moves, kind) + position) %
                           moves->search->planner->shapes->len);
    case MOVE_EQUATE:
        return equate(moves, plan, position);
    case MOVE_INPUT:
        *changed = g_array_index(moves->inputs, uint32_t, position);
        return choose(moves, plan, *changed, moves->round);
    default:
        moves->round++;
        moves->position = 0;
        return false;
    }
}

bool moves_next(Moves *moves, const Trial *from, Trial **to)
{
    Plan plan = plan_copy(moves->search->planner, from->plan);
    while (moves->round < CHOICE_ROUNDS + RANDOM_MOVES) {
        uint32_t changed = NONE;
        if (make_move(moves, &plan, &changed)) {
            moves->search->effort.fault_limit = moves->fault_limit;
            *to = (moves->probes ? search_probe : search_try)(moves->search, plan, changed);
            moves->search->effort.fault_limit = 0;
            return true;
        }
    }
    return false;
}
