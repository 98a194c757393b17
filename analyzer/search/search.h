/* The launch search. It assumes the best about the launch: it looks for launches that reach all of
 * the kernel, and for each fault that shows, for a plausible launch that avoids it. Budgets count
 * launches and steps, never time, so results are the same on every machine. */
#ifndef CLVET_SEARCH_H
#define CLVET_SEARCH_H

#include "analyzer/search/judge.h"

typedef struct {
    const Flow *flow;
    const Stated *stated;
    Arena *arena;
    bool same_values; /* same-value writes are to be reported, and so searched for excuses */
    Machine *machine;
    const Planner *planner;
    Evidence evidence;
    IndexMap *tried, *probed;
    Effort effort;
    uint32_t trip_limit;   /* for a launch that does not end otherwise; 0 if the first one did */
    const Suspect *target; /* for which an excuse is being sought, or NULL */
    bool precision_fails;  /* the precise slice is too slow */
    uint64_t steps;
    uint8_t *uses;   /* for each instruction, in any launch */
    uint8_t *ways;   /* for each block, in any launch */
    uint64_t gains;  /* how often those two have grown */
    uint64_t random; /* the state of a fixed sequence */
} Search;

Search *search_run(const Flow *flow, const Stated *stated, bool same_values, Arena *arena);

/* The launch with the fewest faults, and among those the one that reaches most. */
Trial *search_best(const Search *search);

/* A measure of how much of the kernel a trial exercised. */
uint32_t search_reach_of(const Search *search, const Trial *trial);

/* Whether an instruction is shared work that no launch has reached. */
bool search_misses(const Search *search, uint32_t index);

/* Runs a plan, unless it has been run. NULL if it breaks an assumption. `keep` is as for
 * plan_resolve(). */
Trial *search_try(Search *search, Plan plan, uint32_t keep);

/* The same, if the fewest groups of the plan reach new code or show a new fault; otherwise NULL. */
Trial *search_probe(Search *search, Plan plan, uint32_t keep);

void search_rerun_precisely(Search *search, Trial *trial);

/* Whether a race between groups would be gone if the kernel's atomics ordered other memory. */
bool search_needs_fences(const Search *search, const Suspect *suspect);

/* moves.c: the neighbours of a plan, the most promising first. */
typedef struct {
    Search *search;
    GArray *inputs; /* uint32_t: those worth changing */
    bool reshapes, shapes_first, allows_small, allows_zero, allows_flat, probes;
    uint64_t most_items;  /* in a group that the kernel does not hint at; 0 for no limit */
    uint32_t fault_limit; /* as in Effort */
    unsigned round, position;
} Moves;

Moves moves_new(Search *search, Depends depends);
/* Makes the next move from `from` and runs it. Returns false when there are no more. */
bool moves_next(Moves *moves, const Trial *from, Trial **to);

/* What can move the accesses of a fault, or decide whether they happen. */
Depends search_influences(const Search *search, const Fault *fault);

/* excuse.c and reach.c */
void search_for_excuses(Search *search);
void search_for_reach(Search *search);
void search_for_splits(Search *search);

#endif
