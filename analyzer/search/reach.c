/* Looks for launches that show what the first ones did not: that enter more code, repeat loops, mix
 * the data, and make each guard split a group. */
#include "analyzer/search/search.h"

#include "analyzer/model/arithmetic.h"

#include <string.h>

enum {
    REACH_STEPS = 1500 * 1000,
    LAUNCHES_FOR_ONE = 48,
    MAX_LAUNCHES = 200,
    PROBE_SAVING = 3, /* about what a probe costs less than a trial */
    GAMBLES = 4
};

static bool aims_at(const Search *search, uint32_t index)
{
    const Slice *slice = machine_slice(search->machine);
    const Instr *instr = &search->flow->kernel->instrs[index];
    return slice->instrs[index] && (op_accesses(instr->op) ? instr->op != OP_LOAD || instr->amount
                                                           : op_synchronises(instr->op));
}

bool search_misses(const Search *search, uint32_t index)
{
    const Instr *instr = &search->flow->kernel->instrs[index];
    return !search->uses[index] && aims_at(search, index) &&
           (op_synchronises(instr->op) || slice_watches(machine_slice(search->machine), instr));
}

/* What would have to change for an instruction to be exercised more; 0 if it is enough. */
static Depends lacks(const Search *search, uint32_t index)
{
    const Instr *instr = &search->flow->kernel->instrs[index];
    const Depends guard = search->flow->guards[instr->block] & ~(Depends)ON_TRIP;
    const unsigned use = search->uses[index];
    if (!aims_at(search, index))
        return 0;
    if (!use)
        return guard;
    if (instr->op != OP_BARRIER && !slice_watches(machine_slice(search->machine), instr))
        return 0;
    const bool is_lonely =
        !(use & (USED_BY_NEIGHBOURS | USED_BY_GROUPS)) && (guard & (ON_IDS | ON_VARYING));
    const Kernel *kernel = search->flow->kernel;
    const bool in_loop = kernel->blocks[instr->block].loop != NONE;
    bool may_repeat = in_loop && !(use & USED_AGAIN);
    for (uint32_t loop = kernel->blocks[instr->block].loop; loop != NONE && instr->op == OP_BARRIER;
         loop = kernel->loops[loop].parent)
        may_repeat |= !(search->ways[kernel->loops[loop].header] & WAY_REPEATED);
    return is_lonely || may_repeat
               ? guard & (search->planner->widths_matter ? ON_INPUTS | ON_SIZE : ON_INPUTS)
               : 0;
}

static bool is_wanted(const Search *search, Depends wanted)
{
    for (uint32_t i = 0; i < search->flow->kernel->instr_count; i++)
        if (lacks(search, i) == wanted)
            return true;
    return false;
}

/* Tries mixed contents in every buffer that work-items read at different places. */
static void mix_contents(Search *search)
{
    const Flow *flow = search->flow;
    const Trial *best = search_best(search);
    bool matters = false;
    for (uint32_t f = 0; f < best->run.fault_count; f++)
        matters |= best->run.faults[f].key.kind == FAULT_SAME_VALUE;
    for (const Instr *instr = flow->kernel->instrs;
         instr < flow->kernel->instrs + flow->kernel->instr_count && !matters; instr++)
        if (op_synchronises(instr->op) || slice_watches(machine_slice(search->machine), instr))
            matters = (flow->guards[instr->block] |
                       (op_accesses(instr->op) ? flow_operand(flow, instr, 0).depends : 0)) &
                      ON_VARYING;
    if (!matters)
        return;
    const Plan plan = plan_copy(search->planner, best->plan);
    for (uint32_t i = 0; i < flow->kernel->input_count; i++)
        if ((search->planner->usages[i].roles & (ROLE_VARIES | ROLE_COUNTER)) == ROLE_VARIES)
            plan.choices[i] = (Choice){OF_ONE, 0, CONTENTS_MIXED};
    search_try(search, plan, NONE);
}

/* Tries each side of a test of `depends` against a constant. */
static void try_around(Search *search, const Trial *from, Depends depends, double constant)
{
    for (uint32_t i = 0; i < search->flow->kernel->input_count; i++)
        for (int step = -1; step <= 1 && depends == flow_input(i); step++) {
            const Plan plan = plan_copy(search->planner, from->plan);
            plan.choices[i] = (Choice){OF_ONE, 0, constant + step};
            search_try(search, plan, i);
        }
}

/* Writes that agree may do so only in one mode, as in `*out = mode == 7 ? id : 0`. */
static void vary_modes(Search *search)
{
    const Kernel *kernel = search->flow->kernel;
    const Trial *best = search_best(search);
    const guint last_launch = search->evidence.trials->len + LAUNCHES_FOR_ONE;
    bool agrees = false;
    for (uint32_t f = 0; f < best->run.fault_count; f++)
        agrees |= best->run.faults[f].key.kind == FAULT_SAME_VALUE;
    for (uint32_t i = 0;
         agrees && i < kernel->instr_count && search->evidence.trials->len < last_launch; i++) {
        const Instr *test = &kernel->instrs[i];
        const bool of_floats = test->op == OP_MATH && test->variant == MATH_FCOMPARE;
        if (machine_slice(search->machine)->instrs[i] ||
            !(of_floats || test->op == OP_SWITCH || (test->op >= OP_EQ && test->op <= OP_ULE)))
            continue;
        const Depends depends =
            (flow_operand(search->flow, test, 0).depends |
             flow_operand(search->flow, test, test->operands.count - 1).depends) &
            ~search->planner->in_addresses;
        FOR_RANGE (o, test->operands) {
            const Register *operand = &kernel->registers[kernel->operands[o]];
            if (operand->is_constant)
                try_around(search, best, depends,
                           of_floats ? float_decode(operand->value, test->from.bits)
                                     : (double)operand->value);
        }
    }
}

/* Marks the ways, never yet taken, that branches on data must go for `block` to run. */
static void force_path(const Search *search, uint32_t block, uint8_t *gambles, bool *visited)
{
    const Kernel *kernel = search->flow->kernel;
    if (visited[block])
        return;
    visited[block] = true;
    FOR_RANGE (c, kernel->blocks[block].controllers) {
        const uint32_t branch = kernel->edges[c];
        const Way way = kernel_edge_leads_to(kernel, branch, 0, block) ? WAY_TRUE : WAY_FALSE;
        if (!gambles[branch] && !(search->ways[branch] & way) &&
            (flow_condition(search->flow, branch) & ON_DATA))
            gambles[branch] = way;
        force_path(search, branch, gambles, visited);
    }
    FOR_EACH (uint32_t, call, kernel->functions[kernel->blocks[block].function].calls)
        force_path(search, kernel->instrs[*call].block, gambles, visited);
}

/* No made-up contents pass a test such as "the hash matches". As a last resort, the branches on
 * data that lead to unreached work are forced. */
static void gamble(Search *search, const Trial *from)
{
    const Kernel *kernel = search->flow->kernel;
    uint8_t *gambles = ARENA_NEW(search->arena, uint8_t, kernel->block_count);
    for (unsigned round = 0; round < GAMBLES; round++) {
        const uint8_t *earlier = gambles;
        g_autofree bool *visited = g_new0(bool, kernel->block_count);
        gambles = arena_copy(search->arena, earlier, kernel->block_count, 1);
        for (uint32_t i = 0; i < kernel->instr_count; i++)
            if (search_misses(search, i))
                force_path(search, kernel->instrs[i].block, gambles, visited);
        if (memcmp(gambles, earlier, kernel->block_count) == 0)
            return;
        search->effort.forced_ways = gambles;
        search_try(search, from->plan, NONE);
        search->effort.forced_ways = NULL;
    }
}

typedef struct {
    Search *search;
    const Trial *current;
    GHashTable *attempted; /* hashes of goals */
    uint64_t first_step, usual_steps;
    guint last_launch;
} Steering;

/* An access that cannot race can only leave its bounds, and the groups at the edges show that. */
static bool cannot_race(const Search *search, const Instr *instr)
{
    return !op_synchronises(instr->op) && !slice_watches(machine_slice(search->machine), instr);
}

static void steer_to(Steering *steering, uint32_t index)
{
    Search *search = steering->search;
    const GPtrArray *trials = search->evidence.trials;
    const Instr *instr = &search->flow->kernel->instrs[index];
    const Depends wanted = lacks(search, index);
    const uint64_t goal = hash_mix(wanted, instr->op == OP_BARRIER);
    if (!wanted || !g_hash_table_add(steering->attempted, g_memdup2(&goal, sizeof goal)))
        return;
    Moves moves = moves_new(search, wanted);
    moves.shapes_first = !moves.inputs->len;
    moves.probes = cannot_race(search, instr);
    /* A barrier that is never reached, or never twice, hides the faults that matter most. */
    const uint64_t steps =
        MAX(REACH_STEPS, (instr->op == OP_BARRIER ? 24 : 3) * steering->usual_steps);
    const uint64_t last_step = steering->first_step + steps / (moves.probes ? PROBE_SAVING : 1);
    Trial *next = NULL;
    guint patience = trials->len + LAUNCHES_FOR_ONE;
    for (uint64_t gains = search->gains; search->steps < last_step &&
                                         trials->len < MIN(patience, steering->last_launch) &&
                                         moves_next(&moves, steering->current, &next);) {
        if (search->gains == gains)
            continue;
        gains = search->gains;
        patience = trials->len + LAUNCHES_FOR_ONE;
        if (search_reach_of(search, next) >= search_reach_of(search, steering->current))
            steering->current = next;
        if (!is_wanted(search, wanted))
            break;
    }
}

static void steer(Search *search)
{
    const Kernel *kernel = search->flow->kernel;
    g_autoptr(GHashTable) attempted =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Steering steering = {search, search_best(search), attempted,
                         .last_launch = search->evidence.trials->len + MAX_LAUNCHES};
    steering.usual_steps = MAX(steering.current->run.steps, search->effort.max_steps / 8);
    for (int harmless = 0; harmless < 2; harmless++) {
        steering.first_step = search->steps;
        for (uint32_t i = 0; i < kernel->instr_count; i++)
            if (cannot_race(search, &kernel->instrs[i]) == harmless)
                steer_to(&steering, i);
    }
}

void search_for_reach(Search *search)
{
    mix_contents(search);
    vary_modes(search);
    steer(search);
    gamble(search, search_best(search));
}

static void split(Search *search, uint32_t block, const Trial *from)
{
    const Moves moves = moves_new(search, flow_condition(search->flow, block));
    for (unsigned attempt = 0; attempt < 5; attempt++)
        FOR_EACH (uint32_t, input, moves.inputs) {
            const Usage *usage = &search->planner->usages[*input];
            const Type *type = search->flow->kernel->inputs[*input].type;
            const Basis bound = usage->roles & ROLE_BOUND ? usage->bound : OF_GLOBAL_X;
            const Choice now = from->plan.choices[*input];
            const Choice uneven[] = {{now.basis, now.times, now.plus - usage->scale},
                                     {bound, 1, -1},
                                     {bound, 1, -5},
                                     {OF_LOCAL_X, 0.5, 1},
                                     {OF_ONE, 0, 3}};
            const Plan plan = plan_copy(search->planner, from->plan);
            if (search->ways[block] & WAY_SPLIT)
                return;
            if (type ? type->scalar.is_float : usage->roles & ROLE_VARIES)
                continue;
            plan.choices[*input] = uneven[attempt];
            search_try(search, plan, *input);
        }
}

void search_for_splits(Search *search)
{
    const Flow *flow = search->flow;
    const Trial *best = search_best(search);
    const uint64_t last_step = search->steps + MAX(REACH_STEPS, 6 * best->run.steps);
    for (int syncs = 1; syncs >= 0; syncs--) /* those around barriers first */
        for (uint32_t b = 0; b < flow->kernel->block_count && search->steps < last_step; b++) {
            const Targets controls = machine_slice(search->machine)->controls[b];
            if ((syncs ? controls & CONTROLS_SYNC : controls & flow->local) &&
                guard_is_evidence(flow, b))
                split(search, b, best);
        }
}
