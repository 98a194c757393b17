/* For each fault that stands, descends towards a launch that exercises it and has fewer faults. */
#include "analyzer/search/search.h"

enum {
    MAX_LAUNCHES = 600,
    MAX_STEPS = 60 * 1000 * 1000,
    STEPS_FOR_ONE = 25 * 1000 * 1000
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
    moves.fault_limit = 2 * trial->run.fault_count + 1;
    return moves;
}

static double distance(const Search *search, const Suspect *suspect, const Trial *trial)
{
    return 0x1p36 * evidence_shortfall(&search->evidence, suspect, trial) + trial->cost;
}

static void descend(Search *search, Suspect *suspect)
{
    const GPtrArray *trials = search->evidence.trials;
    const Trial *current = suspect->witness;
    for (guint t = 0; t < trials->len; t++)
        if (distance(search, suspect, trials->pdata[t]) < distance(search, suspect, current))
            current = trials->pdata[t];
    const uint64_t last_step = MIN(search->steps + STEPS_FOR_ONE, MAX_STEPS);
    const guint last_launch = trials->len + MAX_LAUNCHES;
    Moves moves = moves_against(search, suspect, current);
    Trial *next = NULL;
    while (search->steps < last_step && trials->len < last_launch &&
           moves_next(&moves, current, &next)) {
        if (!next)
            continue;
        if (evidence_excuses(&search->evidence, suspect, next))
            return;
        const double gain = distance(search, suspect, current) - distance(search, suspect, next);
        /* A slight gain is not worth a launch that makes every later one slow. */
        if (gain > 0.5 || (gain > 0 && next->run.steps < 2 * current->run.steps))
            current = next;
        if (gain > 0.5) /* other faults remain, and other inputs matter */
            moves = moves_against(search, suspect, current);
    }
    suspect->witness->is_searched = true;
}

static void descend_for_all(Search *search)
{
    const GPtrArray *suspects = search->evidence.suspects;
    for (guint s = 0; s < suspects->len; s++) {
        Suspect *suspect = suspects->pdata[s];
        const FaultKind kind = suspect->key.kind;
        if (kind != FAULT_WILD && (kind != FAULT_SAME_VALUE || search->same_values) &&
            !suspect->witness->is_searched && evidence_stands(&search->evidence, suspect))
            descend(search, suspect);
    }
}

/* The search takes it on trust that a pair of sites which raced once always does. A witness does
 * not: it is run again with values. Returns whether there was such a witness. */
static bool confirm_a_witness(Search *search)
{
    const GPtrArray *suspects = search->evidence.suspects;
    for (guint s = 0; s < suspects->len && !search->precision_fails; s++) {
        const Suspect *suspect = suspects->pdata[s];
        if (suspect->key.kind == FAULT_RACE && !suspect->witness->run.precise &&
            evidence_stands(&search->evidence, suspect)) {
            search_rerun_precisely(search, suspect->witness);
            return true;
        }
    }
    return false;
}

void search_for_excuses(Search *search)
{
    do
        descend_for_all(search);
    while (confirm_a_witness(search));
}
