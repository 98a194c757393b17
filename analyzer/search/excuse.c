/* For each fault that stands, descends towards a launch that exercises it and has fewer faults. */
#include "analyzer/search/search.h"

#include <math.h>

/* The budget for one fault grows with the cost of a launch, since giving up means a finding. */
enum {
    MAX_LAUNCHES = 600,
    TRIALS_AFFORDED = 150,
    USUAL_ITEMS = 64,
    FEWEST_STEPS = 10 * 1000 * 1000,
    MOST_STEPS = 80 * 1000 * 1000,
    STEPS_FOR_ALL = 160 * 1000 * 1000,
};

/* What can move an instruction's accesses, or decide whether it runs. */
static Depends influences(const Search *search, uint32_t site)
{
    const Flow *flow = search->flow;
    if (site == NONE)
        return 0;
    const Instr *instr = &flow->kernel->instrs[machine_site(search->machine, site).instr];
    Depends depends = flow->guards[instr->block];
    for (uint32_t i = 0;
         i < (instr->op == OP_STORE || instr->op == OP_ATOMIC ? 1 : instr->operands.count); i++)
        depends |= flow_operand(flow, instr, i).depends;
    return depends;
}

static Depends influences_on_writers(const Search *search, uint32_t object)
{
    const Flow *flow = search->flow;
    Depends depends = 0;
    for (const Instr *instr = flow->kernel->instrs;
         instr < flow->kernel->instrs + flow->kernel->instr_count; instr++)
        if (flow_writes(flow, instr) & flow->object_bits[object])
            depends |= flow->guards[instr->block] | flow_operand(flow, instr, 0).depends |
                       (instr->op == OP_ASYNC_COPY ? flow_operand(flow, instr, 2).depends : 0);
    return depends;
}

Depends search_influences(const Search *search, const Fault *fault)
{
    return influences(search, fault->key.sites[0]) | influences(search, fault->key.sites[1]) |
           (fault->key.kind == FAULT_UNDEFINED
                ? influences_on_writers(search, fault->example.object)
                : 0);
}

static Moves moves_against(Search *search, const Suspect *suspect, const Trial *trial)
{
    Depends depends = ON_SIZE | search_influences(search, suspect->fault);
    bool overruns = false;
    for (const Fault *fault = trial->run.faults; fault < trial->run.faults + trial->run.fault_count;
         fault++) {
        if (fault->key.kind == FAULT_SAME_VALUE && !search->same_values)
            continue;
        depends |= search_influences(search, fault);
        overruns |= fault->key.kind == FAULT_OVERRUN &&
                    search->flow->kernel->objects[fault->example.object].space == SPACE_LOCAL;
    }
    Moves moves = moves_new(search, depends);
    moves.allows_small = overruns && suspect->key.kind == FAULT_OVERRUN;
    moves.allows_zero = suspect->key.kind != FAULT_RACE;
    /* Of three dimensions, hosts often leave one a single group thick. */
    moves.allows_flat = (search->flow->global_ids | search->flow->group_ids) == 7 &&
                        (suspect->fault->traits & TRAIT_BOTH_WRITE);
    /* If no argument is part of the addresses, the shape of the group is the likely cure. */
    const Instr *access =
        &search->flow->kernel->instrs[machine_site(search->machine, suspect->key.sites[0]).instr];
    const uint32_t object = suspect->fault->example.object;
    moves.shapes_first = object == NONE ||
                         search->flow->kernel->objects[object].space == SPACE_LOCAL ||
                         !(flow_operand(search->flow, access, 0).depends & ON_INPUTS);
    /* Large groups cost the most to run, and seldom cure a race in global memory. */
    if (object != NONE && search->flow->kernel->objects[object].space != SPACE_LOCAL)
        moves.most_items = MAX(USUAL_ITEMS, launch_group_size(&trial->launch));
    moves.fault_limit = 2 * trial->run.fault_count + 1;
    return moves;
}

typedef struct {
    Search *search;
    const Suspect *suspect;
    double shortfall_cost; /* against the cost of faults */
} Descent;

static double distance(const Descent *descent, const Trial *trial)
{
    /* A slight gain is not worth a launch that makes every later one slow. */
    return descent->shortfall_cost *
               evidence_shortfall(&descent->search->evidence, descent->suspect, trial) +
           trial->cost + 0.02 * log2((double)trial->run.steps + 1);
}

static const Trial *nearest(const Descent *descent)
{
    const GPtrArray *trials = descent->search->evidence.trials;
    const Trial *best = descent->suspect->witness;
    for (guint t = 0; t < trials->len; t++)
        if (distance(descent, trials->pdata[t]) < distance(descent, best))
            best = trials->pdata[t];
    return best;
}

/* Returns whether it found an excuse. */
static bool descend(const Descent *descent, const Trial *current, unsigned share)
{
    Search *search = descent->search;
    const GPtrArray *trials = search->evidence.trials;
    const uint64_t steps =
        CLAMP(TRIALS_AFFORDED * current->run.steps, FEWEST_STEPS, MOST_STEPS) / share;
    const uint64_t last_step = MIN(search->steps + steps, STEPS_FOR_ALL);
    const guint last_launch = trials->len + MAX_LAUNCHES / share;
    Moves moves = moves_against(search, descent->suspect, current);
    Trial *next = NULL;
    while (search->steps < last_step && trials->len < last_launch &&
           moves_next(&moves, current, &next)) {
        if (!next)
            continue;
        if (evidence_excuses(&search->evidence, descent->suspect, next))
            return true;
        const double gain = distance(descent, current) - distance(descent, next);
        if (gain > 0)
            current = next;
        if (gain > 0.2) /* the way on may start with moves that were made before */
            moves = moves_against(search, descent->suspect, current);
    }
    return false;
}

/* First removes faults from a launch that exercises the suspect, and then tries to make a launch
 * without faults exercise it. */
static void seek_excuse(Search *search, const Suspect *suspect)
{
    const Descent from_witness = {search, suspect, 0x1p36}, from_clean = {search, suspect, 0x1p-3};
    if (descend(&from_witness, nearest(&from_witness), 1))
        return;
    const Trial *clean = nearest(&from_clean);
    if (evidence_shortfall(&search->evidence, suspect, clean) == 0 ||
        !descend(&from_clean, clean, 3))
        suspect->witness->is_searched = true;
}

static bool is_open(const Search *search, const Suspect *suspect)
{
    const FaultKind kind = suspect->key.kind;
    return kind != FAULT_WILD && (kind != FAULT_SAME_VALUE || search->same_values) &&
           evidence_stands(&search->evidence, suspect);
}

/* Most trials are run without values. A witness is not: its conflicts may be harmless, and its
 * reads of unwritten memory may matter. */
static bool is_unconfirmed(const Search *search, const Trial *witness)
{
    bool has_races = false;
    for (uint32_t f = 0; f < witness->run.fault_count; f++)
        has_races |= witness->run.faults[f].key.kind == FAULT_RACE;
    return (has_races || (witness->run.reads_undefined && !witness->run.forced)) &&
           !witness->run.precise && !search->precision_fails;
}

void search_for_excuses(Search *search)
{
    const GPtrArray *suspects = search->evidence.suspects;
    for (guint next = 0; next < suspects->len;) {
        Suspect *suspect = suspects->pdata[next++];
        const bool unconfirmed = is_unconfirmed(search, suspect->witness);
        if ((!unconfirmed && suspect->witness->is_searched) || !is_open(search, suspect))
            continue;
        if (unconfirmed) {
            search_rerun_precisely(search, suspect->witness);
            next = 0;
            continue;
        }
        search->target = suspect;
        search->effort.forced_ways = suspect->witness->effort.forced_ways;
        seek_excuse(search, suspect);
        search->target = NULL;
        search->effort.forced_ways = NULL;
        next = 0; /* the descent may have given earlier suspects new witnesses */
    }
}
