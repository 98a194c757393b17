/* Whether two work-items can conflict at two accesses, or diverge at a branch. */
#ifndef CLVET_PAIRS_H
#define CLVET_PAIRS_H

#include "analyzer/contract/contract.h"
#include "analyzer/solver/question.h"
#include "analyzer/symbolic/intervals.h"

typedef struct {
    Encoder *encoder;
    const Intervals *intervals;
    Smt *smt;
} Prover;

/* For the launches that have `launch`'s stated sizes, its dimensions and its sizes of 1; and with
 * `fixes_shape`, its local size. */
Prover prover_new(const Contract *contract, const Launch *launch, bool fixes_shape, unsigned budget,
                  Arena *arena);

/* affine.c: the tests that need no solver. Returns the largest global size in x at which the
 * accesses are sure not to conflict: UINT64_MAX for any, and 0 if that is not plain. */
uint64_t pair_safe_size(const Prover *prover, const SharedOp *a, const SharedOp *b);

/* Each begins a question. In the first, work-item 0 makes access `a` and work-item 1 makes `b`. */
void pair_pose_conflict(const Prover *prover, const SharedOp *a, const SharedOp *b);
void pair_pose_divergence(const Prover *prover, Frame *frame, uint32_t block,
                          bool within_sub_group);
void pair_pose_unequal(const Prover *prover, const SharedOp *meeting, Reg argument);

/* Whether a number is the same for both work-items. */
Formula *pair_same(const Prover *prover, const Term *term);

#endif
