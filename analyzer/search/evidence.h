/* The launches tried so far, and the excuse rule: which of the faults that they showed stand.
 *
 * A fault is excused by a plausible launch that exercises its sites as much as its weakest witness
 * does, and has neither that fault nor a new one in its place. */
#ifndef CLVET_EVIDENCE_H
#define CLVET_EVIDENCE_H

#include "analyzer/engine/run.h"
#include "analyzer/search/plan.h"
#include "analyzer/support/index_map.h"

typedef struct {
    Plan plan;
    Launch launch;
    Effort effort;
    Run run;
    double cost;      /* of all its faults */
    uint64_t rank;    /* how implausible those make it */
    bool is_searched; /* no better launch was found near it */
} Trial;

typedef struct {
    FaultKey key;
    unsigned needs[2];      /* the Use of each site in the weakest witness */
    unsigned breadths[3];   /* how many columns, rows and layers of its write leave room for it */
    Depends sound_inputs;   /* those that are not degenerate in some witness */
    const Trial *likeliest; /* the witness whose shape the kernel suggests most */
    GArray *loops;  /* uint32_t: headers of the loops around both sites that all witnesses repeat */
    Trial *witness; /* the best launch that has the fault */
    const Fault *fault; /* in that launch */
    bool is_confirmed;  /* a precise run has shown it */

    bool is_far; /* it first showed at work-items that the solver chose */
} Suspect;

typedef struct {
    const Flow *flow;
    const Planner *planner;
    const Machine *machine;
    Arena *arena;
    GPtrArray *trials, *suspects;
    IndexMap *suspect_index;
} Evidence;

void evidence_add(Evidence *evidence, Trial *trial);

/* Draws the suspects up anew, after a trial's run was replaced. */
void evidence_review(Evidence *evidence);

/* The suspect of this kind at these sites, or NULL. */
const Suspect *evidence_suspect(const Evidence *evidence, FaultKey key);

/* Whether two sites have been seen to race with values that matter. */
bool evidence_knows_race(const Evidence *evidence, FaultKey key);

/* How many things keep a trial from exercising a suspect enough to speak for it. */
unsigned evidence_shortfall(const Evidence *evidence, const Suspect *suspect, const Trial *trial);

bool evidence_excuses(const Evidence *evidence, const Suspect *suspect, const Trial *trial);
bool evidence_stands(const Evidence *evidence, const Suspect *suspect);

/* Whether the suspect is just the read of a read-modify-write whose writes collide. */
bool evidence_is_part_of_update(const Suspect *suspect);

/* Appends the headers of the loops that hold both sites, innermost first. `lifted` receives, for
 * the innermost, the two sites or the calls in its function that lead to them. */
void sites_common_loops(const Evidence *evidence, const uint32_t sites[2], GArray *headers,
                        uint32_t lifted[2]);

/* Whether a branch compares an id with an argument, or tests data: a kernel that does so expects
 * the test to split a group. */
bool guard_is_evidence(const Flow *flow, uint32_t block);

#endif
