/* What sampling cannot do: reach far corners of a launch, and show that a fault is absent. */
#ifndef CLVET_SOLVER_H
#define CLVET_SOLVER_H

#include "analyzer/contract/contract.h"

/* Plans like `plan`, whose launch is `launch`, that enter the instructions flagged in `hidden`, or
 * that have conflicts among work-items which a run `is_sampled` without. Returns an array of Plan.
 */
GArray *solver_extend(const Contract *contract, const Plan *plan, const Launch *launch,
                      const bool *hidden, bool is_sampled);

/* Whether a value changes its behaviour only at ids that a small launch lacks. */
bool solver_sees_blind_spot(const Contract *contract);

typedef struct {
    bool holds;
    GPtrArray *assumes;   /* if it does: strings, beyond the stated facts and the contract */
    GArray *requirements; /* Requirement: the conditions of the contract that it rests on */
    bool needs_shape;     /* it holds only for the launch's local size */
    const char *reason;   /* if not */
    Position at, other;   /* the accesses or the branch in the way; either may be nowhere */
} Proof;

/* Tries to prove that no schedule and no buffer contents give a race or a divergence. `launch`
 * meets the contract; with `has_shape`, the contract holds its local size. */
Proof solver_prove(const Contract *contract, const Launch *launch, bool has_shape);

#endif
