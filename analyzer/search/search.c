/* Runs trials, and orders the stages of the search. */
#include "analyzer/search/search.h"

enum {
    SAMPLE_STEPS = 40 * 1000,
    STATED_SAMPLE_STEPS = 1000 * 1000,
    FIRST_STEPS = 3 * 1000 * 1000,
    LAST_RESORT_STEPS = 30 * 1000 * 1000,
    LEAST_TRIAL_STEPS = 1000 * 1000,
};

static uint64_t fingerprint(const Search *search, const Launch *launch)
{
    uint64_t hash = hash_mix(launch->sub_group_size, search->effort.trip_limit);
    for (unsigned d = 0; d < 3; d++)
        hash = hash_mix(hash, launch->local_size[d]);
    for (uint32_t i = 0; i < search->flow->kernel->input_count; i++)
        hash = hash_mix(hash, (uint64_t)launch->inputs[i]);
    return hash;
}

/* Once values have mattered, they are computed from the start, unless that proves too slow. */
static Run run_launch(Search *search, const Launch *launch)
{
    Effort effort = search->effort;
    Run run = machine_run(search->machine, launch, effort);
    search->steps += run.steps;
    if (effort.precise ? !run.exhausted
                       : !run.wants_precision || run.exhausted || search->precision_fails)
        return run;
    effort.precise = !effort.precise;
    effort.max_steps *= effort.precise ? 4 : 1;
    const Run other = machine_run(search->machine, launch, effort);
    search->steps += other.steps;
    if (other.exhausted) {
        search->precision_fails |= effort.precise;
        return run;
    }
    search->effort.precise = effort.precise;
    if (effort.precise)
        search->effort.max_steps = MAX(search->effort.max_steps, 4 * other.steps);
    return other;
}

static void note_reach(Search *search, const Run *run)
{
    for (uint32_t site = 0; site < run->site_count; site++) {
        uint8_t *use = &search->uses[machine_site(search->machine, site).instr];
        search->gains += (run->uses[site] & ~*use) != 0;
        *use |= run->uses[site];
    }
    for (uint32_t b = 0; b < search->flow->kernel->block_count; b++)
        search->splits[b] |= run->splits[b];
}

static Trial *run_plan(Search *search, Plan plan, uint32_t keep, bool is_last_resort)
{
    Trial *trial = ARENA_NEW(search->arena, Trial, 1);
    trial->plan = plan;
    if (!plan_resolve(search->planner, plan, keep, &trial->launch))
        return NULL;
    uint32_t *known =
        index_map_slot(search->tried, fingerprint(search, &trial->launch) + is_last_resort);
    if (*known)
        return *known == NONE ? NULL : search->evidence.trials->pdata[*known - 1];
    trial->run = run_launch(search, &trial->launch);
    *known = NONE;
    if (trial->run.exhausted && !is_last_resort)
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

/* Finds a launch that ends. If the kernel's loops are too long for any, they are cut short. */
static Trial *start(Search *search)
{
    static const struct {
        unsigned preset;
        uint32_t trip_limit;
        uint64_t steps;
    } attempts[] = {{0, 0, FIRST_STEPS},
                    {3, 0, FIRST_STEPS},
                    {0, 64, FIRST_STEPS},
                    {0, 8, FIRST_STEPS},
                    {0, 2, LAST_RESORT_STEPS}};
    Trial *trial = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(attempts) && !trial; i++) {
        search->effort.trip_limit = attempts[i].trip_limit;
        search->effort.max_steps =
            attempts[i].steps +
            256 * launch_group_size(
                      &(Launch){.local_size = {MAX(search->stated->local_size.value[0], 1),
                                               MAX(search->stated->local_size.value[1], 1),
                                               MAX(search->stated->local_size.value[2], 1)}});
        trial = run_plan(search, planner_preset(search->planner, 0, attempts[i].preset), NONE,
                         i + 1 == G_N_ELEMENTS(attempts));
    }
    if (trial)
        search->effort.max_steps = MAX(LEAST_TRIAL_STEPS, 6 * trial->run.steps);
    search->steps = 0;
    return trial;
}

static uint32_t reach_of(const Trial *trial)
{
    uint32_t reach = 0;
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
        const uint32_t reach = reach_of(trial);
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
    Machine *machine =
        machine_new(flow, (Device){stated->sizes, stated->any_size, stated->lockstep}, arena);
    *search = (Search){
        flow,
        stated,
        arena,
        same_values,
        machine,
        planner_new(machine_slice(machine), stated, arena),
        {flow, machine, arena, arena_list(arena), arena_list(arena), index_map_new(arena)},
        index_map_new(arena),
        .effort.sample_steps =
            stated->global_size.count || stated->groups.count ? STATED_SAMPLE_STEPS : SAMPLE_STEPS,
        .uses = ARENA_NEW(arena, uint8_t, kernel->instr_count),
        .splits = ARENA_NEW(arena, bool, kernel->block_count)};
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
