/* The excuse rule. */
#include "analyzer/search/evidence.h"

#include "analyzer/search/degenerate.h"

#include <string.h>

/* A launch that overruns an array or divides by zero is not plausible. One that reads unwritten
 * memory is probably of the wrong size, and so proves little about races. */
enum {
    RANK_DOUBTFUL = 1 << 10,
    RANK_IMPLAUSIBLE = 1 << 20
};

static uint64_t rank_of(FaultKind kind)
{
    if (kind == FAULT_OVERRUN || kind == FAULT_DIVISION)
        return RANK_IMPLAUSIBLE;
    return kind == FAULT_UNDEFINED ? RANK_DOUBTFUL : 0;
}

static bool is_race(FaultKind kind)
{
    return kind == FAULT_RACE || kind == FAULT_SAME_VALUE;
}

static const Fault *find_fault(const Trial *trial, FaultKey key, FaultKind kind)
{
    key.kind = kind;
    for (const Fault *fault = trial->run.faults; fault < trial->run.faults + trial->run.fault_count;
         fault++)
        if (fault_key_matches(fault->key, key))
            return fault;
    return NULL;
}

static bool shows(const Trial *trial, FaultKey key)
{
    return find_fault(trial, key, key.kind) ||
           (key.kind == FAULT_SAME_VALUE && find_fault(trial, key, FAULT_RACE));
}

static void price(Trial *trial)
{
    trial->cost = 0;
    trial->rank = 0;
    double occurrences = 0;
    for (const Fault *fault = trial->run.faults; fault < trial->run.faults + trial->run.fault_count;
         fault++) {
        const bool is_harmless =
            fault->key.kind == FAULT_SAME_VALUE || fault->key.kind == FAULT_WILD;
        trial->rank += rank_of(fault->key.kind);
        trial->cost += is_harmless ? 0x1p-10 : fault->key.kind == FAULT_NEGATIVE ? 2 : 1;
        occurrences += is_harmless ? 0 : (double)fault->count;
    }
    /* The share of accesses that go wrong gives the search a slope between equal sets of faults. */
    trial->cost +=
        (double)trial->rank + 0.5 * occurrences / (occurrences + (double)trial->run.accesses + 1);
}

static unsigned relevant_use(FaultKind kind)
{
    if (is_race(kind))
        return USED_ONCE | USED_BY_NEIGHBOURS | USED_BY_GROUPS | USED_AGAIN;
    return kind == FAULT_DIVERGENCE || kind == FAULT_DIVISION ? USED_ONCE
                                                              : USED_ONCE | USED_BY_NEIGHBOURS;
}

static Suspect **suspect_slot(const Evidence *evidence, FaultKey key)
{
    const uint64_t sites = (uint64_t)key.sites[0] << 32 | key.sites[1];
    uint32_t *index = index_map_slot(evidence->suspect_index,
                                     hash_mix(sites, (uint64_t)key.guard << 8 | key.kind));
    if (!*index) {
        g_ptr_array_add(evidence->suspects, NULL);
        *index = evidence->suspects->len;
    }
    return (Suspect **)&evidence->suspects->pdata[*index - 1];
}

/* Of two launches with as many faults, the smaller or else the earlier is the simpler to show. */
static bool is_better_witness(const Evidence *evidence, const Suspect *suspect, const Trial *trial,
                              const Fault *fault)
{
    const Trial *than = suspect->witness;
    if (trial->run.gambled != than->run.gambled)
        return than->run.gambled;
    /* Where only luck or sampling keeps a race within a group, a barrier would be the wrong advice.
     */
    const bool is_as_good = flow_ignores_groups(evidence->flow)
                                ? trial->rank == than->rank
                                : (uint64_t)trial->cost == (uint64_t)than->cost;
    if (is_as_good && ((fault->traits ^ suspect->fault->traits) & TRAIT_ACROSS_GROUPS))
        return fault->traits & TRAIT_ACROSS_GROUPS;
    if ((uint64_t)trial->cost != (uint64_t)than->cost)
        return trial->cost < than->cost;
    return launch_group_size(&trial->launch) < launch_group_size(&than->launch);
}

void sites_common_loops(const Evidence *evidence, const uint32_t sites[2], GArray *headers,
                        uint32_t lifted[2])
{
    const Kernel *kernel = evidence->flow->kernel;
    const Machine *machine = evidence->machine;
    for (uint32_t a = sites[0]; a != NONE; a = machine_site(machine, a).caller) {
        uint32_t b = sites[1];
        while (b != NONE && machine_site(machine, b).caller != machine_site(machine, a).caller)
            b = machine_site(machine, b).caller;
        const uint32_t block = kernel->instrs[machine_site(machine, a).instr].block;
        for (uint32_t loop = kernel->blocks[block].loop; b != NONE && loop != NONE;
             loop = kernel->loops[loop].parent) {
            if (!kernel_loop_holds(kernel, loop,
                                   kernel->instrs[machine_site(machine, b).instr].block))
                continue;
            if (!headers->len) {
                lifted[0] = a;
                lifted[1] = b;
            }
            g_array_append_val(headers, kernel->loops[loop].header);
        }
    }
}

static Suspect *new_suspect(const Evidence *evidence, Trial *trial, const Fault *fault)
{
    const bool is_local =
        is_race(fault->key.kind) &&
        evidence->flow->kernel->objects[fault->example.object].space == SPACE_LOCAL;
    const unsigned use = relevant_use(fault->key.kind) |
                         (is_local && fault->key.sites[0] != fault->key.sites[1] ? USED_WIDELY : 0);
    Suspect suspect = {
        .key = fault->key,
        .needs = {use, use},
        .likeliest = trial,
        .loops = arena_array(evidence->arena, sizeof(uint32_t)),
        .witness = trial,
        .fault = fault,
        .is_far = memcmp(trial->plan.focus, (uint64_t[2][3]){{0}}, sizeof trial->plan.focus) != 0};
    if (is_race(fault->key.kind) && !(fault->traits & TRAIT_ACROSS_GROUPS))
        sites_common_loops(evidence, fault->key.sites, suspect.loops, (uint32_t[2]){0});
    return arena_copy(evidence->arena, &suspect, 1, sizeof suspect);
}

static void lower_bar(Suspect *suspect, const Trial *trial, const Fault *fault)
{
    /* Ranges that miss each other when arguments shrink them are luck, not a launch's design, where
     * the indices are made up or the array is one that the group fills together. */
    const bool is_first = fault == suspect->fault;
    if (!is_first && (fault->traits & TRAIT_DATA_INDEX))
        return;
    const unsigned kept = is_first ? 0 : USED_WIDELY;
    for (unsigned s = 0; s < 2; s++)
        suspect->needs[s] &= fault->key.kind == FAULT_DIVISION
                                 ? 0
                                 : run_use(&trial->run, fault->key.sites[s]) | kept;
    for (guint l = suspect->loops->len; l-- > 0;)
        if (!(trial->run.ways[g_array_index(suspect->loops, uint32_t, l)] & WAY_REPEATED))
            g_array_remove_index(suspect->loops, l);
}

/* Hosts clear counters and locks. A launch that does not may excuse a fault, but not show one. */
static bool starts_counters_late(const Evidence *evidence, const Trial *trial)
{
    for (uint32_t i = 0; i < evidence->flow->kernel->input_count; i++)
        if ((evidence->planner->usages[i].roles & ROLE_COUNTER) && trial->launch.inputs[i] != 0)
            return true;
    return false;
}

static void weigh(Evidence *evidence, Trial *trial)
{
    price(trial);
    if (starts_counters_late(evidence, trial))
        return;
    for (const Fault *fault = trial->run.faults; fault < trial->run.faults + trial->run.fault_count;
         fault++) {
        Suspect **slot = suspect_slot(evidence, fault->key);
        if (!*slot)
            *slot = new_suspect(evidence, trial, fault);
        Suspect *suspect = *slot;
        suspect->is_confirmed |= trial->run.precise;

        lower_bar(suspect, trial, fault);
        if (fault->key.kind == FAULT_RACE)
            degenerate_note_witness(evidence, suspect, trial, fault);
        if (trial->rank < suspect->likeliest->rank ||
            (trial->rank == suspect->likeliest->rank &&
             trial->plan.shape < suspect->likeliest->plan.shape))
            suspect->likeliest = trial;
        if (is_better_witness(evidence, suspect, trial, fault)) {
            suspect->witness = trial;
            suspect->fault = fault;
        }
    }
}

void evidence_add(Evidence *evidence, Trial *trial)
{
    g_ptr_array_add(evidence->trials, trial);
    weigh(evidence, trial);
}

void evidence_review(Evidence *evidence)
{
    g_ptr_array_set_size(evidence->suspects, 0);
    index_map_clear(evidence->suspect_index);
    for (guint t = 0; t < evidence->trials->len; t++)
        weigh(evidence, evidence->trials->pdata[t]);
}

const Suspect *evidence_suspect(const Evidence *evidence, FaultKey key)
{
    for (guint s = 0; s < evidence->suspects->len; s++)
        if (fault_key_matches(((const Suspect *)evidence->suspects->pdata[s])->key, key))
            return evidence->suspects->pdata[s];
    return NULL;
}

bool evidence_knows_race(const Evidence *evidence, FaultKey key)
{
    const Suspect *known = evidence_suspect(evidence, key);
    return known && known->is_confirmed;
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
    const bool is_harmless = find_fault(trial, key, FAULT_SAME_VALUE);
    shortfall += (suspect->fault->traits & TRAIT_DATA_INDEX) &&
                 (suspect->fault->traits & TRAIT_ONE_ATOMIC) &&
                 !(suspect->fault->traits & TRAIT_ACROSS_GROUPS);
    shortfall += is_harmless && !(suspect->fault->traits & TRAIT_BOTH_WRITE);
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
                                          find_fault(suspect->witness, suspect->key, FAULT_RACE)))
        return false;
    /* A fault that only implausible launches show is not one, if there are plausible launches. */
    for (const Fault *other = run->faults; other < run->faults + run->fault_count; other++)
        if (other != suspect->fault && rank_of(other->key.kind) == RANK_IMPLAUSIBLE &&
            rank_of(suspect->key.kind) < RANK_IMPLAUSIBLE &&
            is_excused(evidence, *suspect_slot(evidence, other->key)))
            return false;
    return true;
}

bool evidence_is_part_of_update(const Suspect *suspect)
{
    const Example *example = &suspect->fault->example;
    if (suspect->key.kind != FAULT_RACE || example->writes[1] ||
        example->sites[0] == example->sites[1])
        return false;
    const Fault *writes = find_fault(
        suspect->witness, (FaultKey){.sites = {example->sites[0], example->sites[0]}}, FAULT_RACE);
    return writes && (writes->traits & TRAIT_UPDATE) &&
           (writes->traits & (TRAIT_SAME_TRIP | TRAIT_ACROSS_GROUPS)) &&
           touch_alike(&suspect->witness->run, suspect->key.sites);
}
