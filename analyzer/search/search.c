/* Runs trials, and orders the stages of the search. */
#include "analyzer/search/search.h"

#include "analyzer/search/trust.h"

#include <string.h>

enum {
    DATA_TRIPS = 40,
    FEW_DATA_TRIPS = 3,
    SAMPLE_STEPS = 40 * 1000,
    STATED_SAMPLE_STEPS = 1000 * 1000,
    FIRST_STEPS = 3 * 1000 * 1000,
    RETRY_STEPS = 4 * FIRST_STEPS,
    LAST_RESORT_STEPS = 30 * 1000 * 1000,
    LEAST_TRIAL_STEPS = 1000 * 1000,
    STEPS_FOR_EACH_ITEM = 256,
    MOST_GROWTH = 4, /* of the steps allowed, for a larger group */
};

static uint64_t fingerprint(const Search *search, const Trial *trial)
{
    const Launch *launch = &trial->launch;
    uint64_t hash = hash_mix(launch->sub_group_size, search->trip_limit);
    for (uint32_t b = 0; search->effort.forced_ways && b < search->flow->kernel->block_count; b++)
        hash = hash_mix(hash, search->effort.forced_ways[b]);
    for (unsigned d = 0; d < 3; d++)
        hash = hash_mix(hash_mix(hash, launch->local_size[d]), launch->global_size[d]) +
               hash_mix(trial->plan.focus[0][d], trial->plan.focus[1][d]);
    for (uint32_t i = 0; i < search->flow->kernel->input_count; i++)
        hash = hash_mix(hash, (uint64_t)launch->inputs[i]);
    return hash;
}

/* A launch that still shows the fault being chased only steers the search, and needs no values. */
static bool needs_precision(const Search *search, const Run *run)
{
    for (const Fault *fault = run->faults; search->target && fault < run->faults + run->fault_count;
         fault++)
        if (fault_key_matches(fault->key, search->target->key))
            return false;
    for (const Fault *fault = run->faults; fault < run->faults + run->fault_count; fault++)
        if (fault->key.kind == FAULT_RACE && !evidence_knows_race(&search->evidence, fault->key))
            return true;
    return run->reads_undefined && !run->forced;
}

static Run run_counted(Search *search, const Launch *launch, Effort effort)
{
    Run run = machine_run(search->machine, launch, effort);
    trust_contents(search->machine, &run);
    search->steps += run.steps;
    return run;
}

/* Keeps the lean run if values are too slow to compute; all its conflicts then count. */
static void make_precise(Search *search, Trial *trial)
{
    Effort effort = trial->effort;
    effort.precise = true;
    effort.max_steps *= 8;
    effort.groups = trial->run.affordable;
    const Run run = run_counted(search, &trial->launch, effort);
    search->precision_fails = run.exhausted;
    if (!run.exhausted)
        trial->run = run;
}

void search_rerun_precisely(Search *search, Trial *trial)
{
    trial->effort.fault_limit = 0;
    make_precise(search, trial);
    evidence_review(&search->evidence);
}

bool search_needs_fences(const Search *search, const Suspect *suspect)
{
    bool tests_atomics = false;
    for (uint32_t b = 0; b < search->flow->kernel->block_count; b++)
        tests_atomics |= (flow_condition(search->flow, b) & ON_POLL) != 0;
    if (!tests_atomics || !(search->flow->atomic & ~search->flow->local) ||
        suspect->key.kind != FAULT_RACE || !(suspect->fault->traits & TRAIT_ACROSS_GROUPS))
        return false;
    Trial fenced = *suspect->witness;
    fenced.effort.atomics_order = true;
    fenced.effort.fault_limit = 0;
    fenced.effort.groups = fenced.run.affordable;
    fenced.effort.max_steps *= 2;
    fenced.run = machine_run(search->machine, &fenced.launch, fenced.effort);
    return !fenced.run.exhausted && !trial_fault(&fenced, suspect->key, FAULT_RACE);
}

/* Such a launch is worth its steps: dropping it would drop what may be a missing barrier. */
static bool shows_local_race(const Search *search, const Run *run)
{
    bool found = false;
    for (const Fault *fault = run->faults; fault < run->faults + run->fault_count; fault++) {
        if (fault->key.kind != FAULT_RACE || fault->key.sites[0] == fault->key.sites[1] ||
            search->flow->kernel->objects[fault->example.object].space != SPACE_LOCAL)
            return false;
        found |= !evidence_knows_race(&search->evidence, fault->key);
    }
    return found;
}

static void run_trial(Search *search, Trial *trial)
{
    const uint64_t usual = shape_items(&g_array_index(search->planner->shapes, Shape, 0));
    trial->effort = search->effort;
    memcpy(trial->effort.focus, trial->plan.focus, sizeof trial->plan.focus);
    trial->effort.max_steps *= CLAMP(launch_group_size(&trial->launch) / usual, 1, MOST_GROWTH);
    trial->run = run_counted(search, &trial->launch, trial->effort);
    if (trial->run.exhausted && trial->run.loops_on_data &&
        search->effort.data_trips > FEW_DATA_TRIPS) {
        trial->effort.data_trips = search->effort.data_trips = FEW_DATA_TRIPS;
        trial->run = run_counted(search, &trial->launch, trial->effort);
    }
    if (trial->run.exhausted && !search->target && shows_local_race(search, &trial->run)) {
        trial->effort.max_steps = MAX(trial->effort.max_steps, LAST_RESORT_STEPS);
        trial->run = run_counted(search, &trial->launch, trial->effort);
    }
    if (trial->run.exhausted && search->trip_limit && !trial->effort.trip_limit) {
        trial->effort.trip_limit = search->trip_limit;
        trial->run = run_counted(search, &trial->launch, trial->effort);
    }
    if (!trial->run.exhausted && !trial->run.gave_up && !search->precision_fails &&
        needs_precision(search, &trial->run))
        make_precise(search, trial);
}

static void note_reach(Search *search, const Run *run)
{
    for (uint32_t site = 0; site < run->site_count; site++) {
        uint8_t *use = &search->uses[machine_site(search->machine, site).instr];
        search->gains += (run->uses[site] & ~*use) != 0;
        *use |= run->uses[site];
    }
    for (uint32_t b = 0; b < search->flow->kernel->block_count; b++) {
        search->gains += (run->ways[b] & ~search->ways[b]) != 0;
        search->ways[b] |= run->ways[b];
    }
}

static Trial *run_plan(Search *search, Plan plan, uint32_t keep, bool is_last_resort)
{
    Trial *trial = ARENA_NEW(search->arena, Trial, 1);
    trial->plan = plan;
    if (!plan_resolve(search->planner, plan, keep, &trial->launch))
        return NULL;
    uint32_t *known = index_map_slot(search->tried, fingerprint(search, trial) + is_last_resort);
    if (*known &&
        (*known != NONE || search->evidence.trials->len)) /* the first may get more steps */
        return *known == NONE ? NULL : search->evidence.trials->pdata[*known - 1];
    run_trial(search, trial);
    *known = NONE;
    if (trial->run.gave_up || (trial->run.exhausted && !is_last_resort))
        return NULL;
    evidence_add(&search->evidence, trial);
    note_reach(search, &trial->run);
    *known = search->evidence.trials->len;
    return trial;
}

Trial *search_try(Search *search, Plan plan, uint32_t keep)
{
    return run_plan(search, plan, keep, false);
}

static bool shows_news(const Search *search, const Run *run)
{
    for (uint32_t site = 0; site < run->site_count; site++)
        if (run->uses[site] && !search->uses[machine_site(search->machine, site).instr])
            return true;
    for (uint32_t b = 0; b < search->flow->kernel->block_count; b++)
        if (run->ways[b] & ~search->ways[b])
            return true;
    for (const Fault *fault = run->faults; fault < run->faults + run->fault_count; fault++)
        if (!evidence_suspect(&search->evidence, fault->key))
            return true;
    return false;
}

Trial *search_probe(Search *search, Plan plan, uint32_t keep)
{
    Trial probe = {.plan = plan, .effort = search->effort};
    if (!plan_resolve(search->planner, plan, keep, &probe.launch) ||
        (*index_map_slot(search->probed, fingerprint(search, &probe)))++)
        return NULL;
    probe.effort.groups = 1;
    probe.run = run_counted(search, &probe.launch, probe.effort);
    return shows_news(search, &probe.run) ? search_try(search, plan, keep) : NULL;
}

/* Finds a launch that ends. If the kernel's loops are too long for any, they are cut short: first
 * those over the problem, and only then those over a tile, whose every trip may be needed. */
static Trial *start(Search *search)
{
    static const struct {
        unsigned preset;
        uint32_t trip_limit, fixed_trips;
        uint64_t steps;
    } attempts[] = {
        {NESTED_SIZES, 0, 0, FIRST_STEPS},   {ALL_SIXTEEN, 0, 0, RETRY_STEPS},
        {ALL_FOUR, 0, 0, RETRY_STEPS},       {NESTED_SIZES, 64, 0, FIRST_STEPS},
        {NESTED_SIZES, 8, 256, FIRST_STEPS}, {NESTED_SIZES, 2, 256, 2 * LAST_RESORT_STEPS},
        {NESTED_SIZES, 8, 0, FIRST_STEPS},   {NESTED_SIZES, 2, 0, LAST_RESORT_STEPS}};
    const uint64_t items = shape_items(&g_array_index(search->planner->shapes, Shape, 0));
    Trial *trial = NULL;
    size_t i = 0;
    for (; i < G_N_ELEMENTS(attempts) && !trial; i++) {
        search->trip_limit = search->effort.trip_limit = attempts[i].trip_limit;
        search->effort.fixed_trips = attempts[i].fixed_trips;
        search->effort.max_steps = attempts[i].steps + STEPS_FOR_EACH_ITEM * items;
        trial = run_plan(search, planner_preset(search->planner, 0, attempts[i].preset), NONE,
                         i + 1 == G_N_ELEMENTS(attempts));
    }
    if (trial)
        search->effort.max_steps =
            MAX(i == 1 ? LEAST_TRIAL_STEPS : 2 * FIRST_STEPS, 4 * trial->run.steps);
    search->effort.trip_limit = 0;
    search->steps = 0;
    return trial;
}

uint32_t search_reach_of(const Search *search, const Trial *trial)
{
    uint32_t reach = 0;
    for (uint32_t b = 0; b < search->flow->kernel->block_count; b++)
        reach += trial->run.ways[b] != 0;
    for (uint32_t site = 0; site < trial->run.site_count; site++)
        reach += (uint32_t)__builtin_popcount(trial->run.uses[site]);
    return reach;
}

Trial *search_best(const Search *search)
{
    Trial *best = NULL;
    uint32_t best_reach = 0;
    for (guint t = 0; t < search->evidence.trials->len; t++) {
        Trial *trial = search->evidence.trials->pdata[t];
        const uint32_t reach = trial->run.has_forced_ways ? 0 : search_reach_of(search, trial);
        const bool same_cost = best && (uint64_t)trial->cost == (uint64_t)best->cost;
        /* A launch that reaches much less has not avoided faults, only code. */
        if (!best || 2 * reach > 3 * best_reach ||
            (same_cost ? reach > best_reach
                       : trial->cost < best->cost && 3 * reach > 2 * best_reach)) {
            best = trial;
            best_reach = reach;
        }
    }
    return best;
}

Search *search_run(const Flow *flow, const Stated *stated, bool same_values, Arena *arena)
{
    const Kernel *kernel = flow->kernel;
    Search *search = ARENA_NEW(arena, Search, 1);
    Device device = {stated->sizes, stated->any_size, .lockstep = stated->lockstep};
    for (uint32_t i = 0; i < kernel->input_count; i++)
        device.made_up |= kernel->inputs[i].type && !stated->fixed[i] ? flow_input(i) : 0;
    Machine *machine = machine_new(flow, device, arena);
    const Planner *planner = planner_new(machine_slice(machine), stated, arena);
    const bool has_size = stated->global_size.count || stated->groups.count;
    *search = (Search){.flow = flow,
                       .stated = stated,
                       .arena = arena,
                       .same_values = same_values,
                       .machine = machine,
                       .planner = planner,
                       .evidence = {flow, planner, machine, arena, arena_list(arena),
                                    arena_list(arena), index_map_new(arena)},
                       .tried = index_map_new(arena),
                       .probed = index_map_new(arena),
                       .effort = {.sample_steps = has_size ? STATED_SAMPLE_STEPS : SAMPLE_STEPS,
                                  .data_trips = DATA_TRIPS},
                       .uses = ARENA_NEW(arena, uint8_t, kernel->instr_count),
                       .ways = ARENA_NEW(arena, uint8_t, kernel->block_count)};
    const Trial *first = start(search);
    if (!first || first->run.exhausted)
        return search;
    search_for_excuses(search);
    search_for_reach(search);
    search_for_excuses(search);
    search_for_splits(search);
    search_for_excuses(search);
    return search;
}
