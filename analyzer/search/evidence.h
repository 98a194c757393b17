/* The launches tried so far, and the faults that they showed. */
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

/* A launch that overruns an array or divides by zero is not plausible. One that reads unwritten
 * memory is probably of the wrong size, and so proves little about races. */
enum {
    RANK_DOUBTFUL = 1 << 10,
    RANK_IMPLAUSIBLE = 1 << 20
};

uint64_t fault_rank(FaultKind kind);

/* The trial's fault of this kind at the key's sites, or NULL. */
const Fault *trial_fault(const Trial *trial, FaultKey key, FaultKind kind);

void evidence_add(Evidence *evidence, Trial *trial);

/* Draws the suspects up anew, after a trial's run was replaced. */
void evidence_review(Evidence *evidence);

/* The suspect of a fault that some trial has. */
const Suspect *evidence_exact_suspect(const Evidence *evidence, FaultKey key);

/* The suspect of this kind at these sites, or NULL. */
const Suspect *evidence_suspect(const Evidence *evidence, FaultKey key);

/* Whether two sites have been seen to race with values that matter. */
bool evidence_knows_race(const Evidence *evidence, FaultKey key);

/* Appends the headers of the loops that hold both sites, innermost first. `lifted` receives, for
 * the innermost, the two sites or the calls in its function that lead to them. */
void sites_common_loops(const Evidence *evidence, const uint32_t sites[2], GArray *headers,
                        uint32_t lifted[2]);

#endif
