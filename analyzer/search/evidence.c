/* Prices each trial, and keeps for each fault its best witness and the least that any needed. */
#include "analyzer/search/evidence.h"

#include "analyzer/search/degenerate.h"

#include <string.h>

uint64_t fault_rank(FaultKind kind)
{
    if (kind == FAULT_OVERRUN || kind == FAULT_DIVISION)
        return RANK_IMPLAUSIBLE;
    return kind == FAULT_UNDEFINED ? RANK_DOUBTFUL : 0;
}

static bool is_race(FaultKind kind)
{
    return kind == FAULT_RACE || kind == FAULT_SAME_VALUE;
}

const Fault *trial_fault(const Trial *trial, FaultKey key, FaultKind kind)
{
    key.kind = kind;
    for (const Fault *fault = trial->run.faults; fault < trial->run.faults + trial->run.fault_count;
         fault++)
        if (fault_key_matches(fault->key, key))
            return fault;
    return NULL;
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
        trial->rank += fault_rank(fault->key.kind);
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
    uint32_t *index = index_map_slot(evidence->suspect_index, fault_key_hash(key));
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
    if (trial->run.has_forced_ways != than->run.has_forced_ways)
        return than->run.has_forced_ways;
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

const Suspect *evidence_exact_suspect(const Evidence *evidence, FaultKey key)
{
    return *suspect_slot(evidence, key);
}

bool evidence_knows_race(const Evidence *evidence, FaultKey key)
{
    const Suspect *known = evidence_suspect(evidence, key);
    return known && known->is_confirmed;
}
