/* Each way in which a trial falls short counts 1, so that the search has a slope to follow. */
#include "analyzer/search/judge.h"

#include "analyzer/search/degenerate.h"

#include <string.h>

static bool shows(const Trial *trial, FaultKey key)
{
    return trial_fault(trial, key, key.kind) ||
           (key.kind == FAULT_SAME_VALUE && trial_fault(trial, key, FAULT_RACE));
}

bool guard_is_evidence(const Flow *flow, uint32_t block)
{
    const Depends depends = block == NONE ? 0 : flow_condition(flow, block);
    return (depends & ON_VARYING) || ((depends & ON_ITEM) && (depends & ON_INPUTS));
}

static bool same_contents(const Kernel *kernel, const Trial *a, const Trial *b)
{
    for (uint32_t i = 0; i < kernel->input_count; i++)
        if (!kernel->inputs[i].type && a->launch.inputs[i] != b->launch.inputs[i])
            return false;
    return true;
}

/* Whether the arguments that only bear on the values stored are the same. */
static bool same_operands(const Evidence *evidence, const Suspect *suspect, const Trial *trial)
{
    const Flow *flow = evidence->flow;
    Depends depends = 0;
    for (unsigned s = 0; s < 2; s++) {
        const Instr *store =
            &flow->kernel->instrs[machine_site(evidence->machine, suspect->key.sites[s]).instr];
        for (uint32_t i = 1; store->op == OP_STORE && i < store->operands.count; i++)
            depends |= flow_operand(flow, store, i).depends & ~evidence->planner->in_addresses;
    }
    for (uint32_t i = 0; i < flow->kernel->input_count; i++)
        if ((depends & flow_input(i)) &&
            trial->launch.inputs[i] != suspect->witness->launch.inputs[i])
            return false;
    return true;
}

static bool touch_alike(const Run *run, const uint32_t sites[2])
{
    return sites[1] < run->site_count && run->footprints[sites[0]] == run->footprints[sites[1]];
}

/* Whether `site` writes the ragged edge of a buffer whose bulk another statement writes. In a good
 * launch a single work-item may do that; only a bad one sends several there. */
static bool is_edge_case(const Evidence *evidence, const Suspect *suspect, const Trial *trial,
                         uint32_t site)
{
    const Flow *flow = evidence->flow;
    const uint32_t object = suspect->fault->example.object;
    if (suspect->key.kind != FAULT_RACE || !suspect->fault->example.writes[1] ||
        (suspect->fault->traits & TRAIT_UPDATE) ||
        flow->kernel->objects[object].space == SPACE_LOCAL)
        return false;
    for (uint32_t other = 0; other < trial->run.site_count; other++)
        if (other != site && (trial->run.uses[other] & USED_BY_NEIGHBOURS) &&
            (trial->run.uses[other] & USED_BY_GROUPS) &&
            (flow_writes(flow,
                         &flow->kernel->instrs[machine_site(evidence->machine, other).instr]) &
             flow->object_bits[object]))
            return true;
    return false;
}

/* Whether the trial's group is smaller than the witness's, against the kernel's own constants. With
 * part of a tile left out, a read and a write can miss each other. A group that is too large shows
 * otherwise: it overruns an array, or its writes collide. */
static bool is_shrunken(const Evidence *evidence, const Suspect *suspect, const Trial *trial)
{
    const Trial *witness = suspect->likeliest;
    const Shape *small = &g_array_index(evidence->planner->shapes, Shape, trial->plan.shape);
    const Shape *large = &g_array_index(evidence->planner->shapes, Shape, witness->plan.shape);
    bool against_hints = small->hints[3] < large->hints[3];
    for (unsigned d = 0; d < 3; d++)
        against_hints |=
            small->local_size[d] < large->local_size[d] && small->hints[d] < large->hints[d];
    if (!against_hints || witness->rank ||
        launch_group_size(&trial->launch) >= launch_group_size(&witness->launch) ||
        evidence->flow->kernel->objects[suspect->fault->example.object].space != SPACE_LOCAL)
        return false;
    for (const Fault *fault = witness->run.faults;
         fault < witness->run.faults + witness->run.fault_count; fault++)
        if (fault->key.kind == FAULT_RACE && fault->key.sites[0] == fault->key.sites[1] &&
            fault->example.object == suspect->fault->example.object)
            return false;
    return !(suspect->fault->traits & TRAIT_BOTH_WRITE);
}

static bool arguments_guard(const Evidence *evidence, uint32_t site)
{
    const Flow *flow = evidence->flow;
    return flow->guards[flow->kernel->instrs[machine_site(evidence->machine, site).instr].block] &
           ON_INPUTS;
}

unsigned evidence_shortfall(const Evidence *evidence, const Suspect *suspect, const Trial *trial)
{
    const FaultKey key = suspect->key;
    const Run *run = &trial->run;
    unsigned shortfall = run->exhausted + (run->cut && !suspect->witness->run.cut);
    for (unsigned s = 0; s < 2; s++) {
        unsigned lacking = suspect->needs[s] & ~run_use(run, key.sites[s]);
        /* A larger group may leave most of itself idle, but arguments must not be what idles it. */
        if ((lacking & USED_WIDELY) &&
            launch_group_size(&trial->launch) > launch_group_size(&suspect->likeliest->launch) &&
            !arguments_guard(evidence, key.sites[s]))
            lacking &= ~(unsigned)USED_WIDELY;
        if (lacking && !(lacking & USED_ONCE) &&
            is_edge_case(evidence, suspect, trial, key.sites[s]))
            lacking = 0;
        shortfall += (unsigned)__builtin_popcount(lacking);
    }
    /* With the sizes stated, a stated range is taken whole: no value in it excuses another. */
    for (uint32_t i = 0; i < evidence->flow->kernel->input_count; i++)
        shortfall += evidence->planner->stated->ranged[i] &&
                     trial->launch.inputs[i] != suspect->witness->launch.inputs[i] &&
                     !shows(trial, key);
    FOR_EACH (uint32_t, header, suspect->loops)
        shortfall += !(run->ways[*header] & WAY_REPEATED);
    /* Unjudged reads of unwritten memory may mean that the group has the wrong shape. */
    shortfall += run->forced && run->reads_undefined && !suspect->witness->run.reads_undefined;
    if (guard_is_evidence(evidence->flow, key.guard))
        shortfall += !(run->ways[key.guard] & WAY_SPLIT);
    if (key.kind == FAULT_SPIN) /* a counter that starts full is no way to wait */
        shortfall += !same_contents(evidence->flow->kernel, trial, suspect->witness);
    if (key.kind != FAULT_RACE || shows(trial, key))
        return shortfall;
    shortfall +=
        is_shrunken(evidence, suspect, trial) + degenerate_values(evidence, suspect, trial);
    shortfall += degenerate_breadth(evidence, suspect, trial) &&
                 !is_edge_case(evidence, suspect, trial, suspect->fault->example.sites[0]);
    /* Only a launch that goes as far can speak for a fault that was found far out. */
    shortfall += suspect->is_far && memcmp(trial->plan.focus, suspect->witness->plan.focus,
                                           sizeof trial->plan.focus) != 0;
    /* Degenerate arguments excuse nothing: with k = 0, `a[i + k]` is no longer a neighbour. */
    shortfall += touch_alike(run, key.sites) && !touch_alike(&suspect->witness->run, key.sites);
    /* Nor do those that send every work-item to one element, where they only agree. */
    const uint32_t write = suspect->fault->example.sites[0];
    const FaultKey merged = {FAULT_SAME_VALUE, {write, write}, NONE};
    shortfall += !(suspect->fault->traits & TRAIT_BOTH_WRITE) && shows(trial, merged) &&
                 !shows(suspect->witness, merged);
    /* Nor do lucky contents, for indices that they decide or values that they make equal. */
    const bool is_harmless = trial_fault(trial, key, FAULT_SAME_VALUE);
    shortfall += (suspect->fault->traits & TRAIT_DATA_INDEX) &&
                 (suspect->fault->traits & TRAIT_ONE_ATOMIC) &&
                 !(suspect->fault->traits & TRAIT_ACROSS_GROUPS);
    shortfall += is_harmless && !(suspect->fault->traits & TRAIT_BOTH_WRITE);
    shortfall += is_harmless && !same_operands(evidence, suspect, trial);
    if ((suspect->fault->traits & TRAIT_DATA_INDEX) || is_harmless)
        shortfall += !same_contents(evidence->flow->kernel, trial, suspect->witness);
    return shortfall;
}

/* Whether the trial has a fault, new to the witness, that may be the suspect in another form. */
static bool shifts(const Suspect *suspect, const Trial *trial)
{
    const uint32_t object = suspect->fault->example.object;
    for (const Fault *other = trial->run.faults; other < trial->run.faults + trial->run.fault_count;
         other++)
        if (other->key.kind != FAULT_SAME_VALUE && other->key.kind != FAULT_WILD &&
            (other->example.object == object || other->example.object == NONE) &&
            !shows(suspect->witness, other->key))
            return true;
    return false;
}

static bool is_clear_of(const Suspect *suspect, const Trial *trial)
{
    const uint64_t rank = suspect->witness->rank;
    return trial->rank <= rank && !shows(trial, suspect->key) &&
           (trial->rank < rank || !shifts(suspect, trial));
}

bool evidence_excuses(const Evidence *evidence, const Suspect *suspect, const Trial *trial)
{
    return evidence_shortfall(evidence, suspect, trial) == 0 && is_clear_of(suspect, trial);
}

static bool is_excused(const Evidence *evidence, const Suspect *suspect)
{
    for (guint t = evidence->trials->len; t-- > 0;)
        if (evidence_excuses(evidence, suspect, evidence->trials->pdata[t]))
            return true;
    return false;
}

bool evidence_stands(const Evidence *evidence, const Suspect *suspect)
{
    const Run *run = &suspect->witness->run;
    if (is_excused(evidence, suspect) || (suspect->key.kind == FAULT_SAME_VALUE &&
                                          trial_fault(suspect->witness, suspect->key, FAULT_RACE)))
        return false;
    /* A fault that only implausible launches show is not one, if there are plausible launches. */
    for (const Fault *other = run->faults; other < run->faults + run->fault_count; other++)
        if (other != suspect->fault && fault_rank(other->key.kind) == RANK_IMPLAUSIBLE &&
            fault_rank(suspect->key.kind) < RANK_IMPLAUSIBLE &&
            is_excused(evidence, evidence_exact_suspect(evidence, other->key)))
            return false;
    return true;
}

bool evidence_is_part_of_update(const Suspect *suspect)
{
    const Example *example = &suspect->fault->example;
    if (suspect->key.kind != FAULT_RACE || example->writes[1] ||
        example->sites[0] == example->sites[1])
        return false;
    const Fault *writes = trial_fault(
        suspect->witness, (FaultKey){.sites = {example->sites[0], example->sites[0]}}, FAULT_RACE);
    return writes && (writes->traits & TRAIT_UPDATE) &&
           (writes->traits & (TRAIT_SAME_TRIP | TRAIT_ACROSS_GROUPS)) &&
           touch_alike(&suspect->witness->run, suspect->key.sites);
}
