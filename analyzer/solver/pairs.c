/* The two-work-item encoding. Any race is a race between some two, so two suffice. */
#include "analyzer/solver/pairs.h"

Prover prover_new(const Contract *contract, const Launch *launch, bool fixes_shape, unsigned budget,
                  Arena *arena)
{
    const Stated *stated = contract->stated;
    const Slice *slice = contract->slice;
    const unsigned across = contract_across(contract);
    Geometry geometry = {.dimensions = launch->dimensions,
                         .sub_group_size =
                             fixes_shape ? launch->sub_group_size : stated->sub_group_size};
    for (unsigned d = 0; d < 3; d++) {
        const bool has_local = fixes_shape || extent_of(&stated->local_size, d) ||
                               launch->local_size[d] == 1,
                   has_global = extent_of(&stated->global_size, d);
        geometry.local_size[d] = has_local ? launch->local_size[d] : 0;
        geometry.global_size[d] = has_global ? launch->global_size[d] : 0;
        geometry.groups[d] =
            extent_of(&stated->groups, d) || (has_global ? has_local : !(across >> d & 1))
                ? launch_groups(launch, d)
                : 0;
        geometry.global_offset[d] = launch->global_offset[d];
    }
    Encoder *encoder = encoder_new(slice->flow, stated, geometry, arena);
    return (Prover){encoder, intervals_find(encoder, slice),
                    smt_new(encoder->terms, budget, arena)};
}

Formula *pair_same(const Prover *prover, const Term *term)
{
    return formula_equal(prover->smt, formula_of(prover->smt, 0, term),
                         formula_of(prover->smt, 1, term));
}

static Formula *all_same(const Prover *prover, const Term *const ids[3])
{
    Smt *smt = prover->smt;
    return formula_and(smt, pair_same(prover, ids[0]),
                       formula_and(smt, pair_same(prover, ids[1]), pair_same(prover, ids[2])));
}

/* Two different work-items, on the given paths. */
static void begin(const Prover *prover, const Term *first, const Term *second)
{
    const Encoder *encoder = prover->encoder;
    Smt *smt = prover->smt;
    question_begin(smt);
    question_assert(smt, formula_of(smt, 0, term_and(encoder->terms, encoder->axioms, first)));
    question_assert(smt, formula_of(smt, 1, term_and(encoder->terms, encoder->axioms, second)));
    question_assert(smt, formula_not(smt, all_same(prover, encoder->global_id)));
}

/* What it means for the loops' trips if both work-items come from the same barrier. */
static Formula *from_one_barrier(const Prover *prover, const SharedOp *const works[2],
                                 const Approach *const approaches[2])
{
    Terms *terms = prover->encoder->terms;
    Smt *smt = prover->smt;
    const Term *one = term_number(terms, 1);
    Formula *all = formula_of(smt, 0, term_truth(terms, true));
    for (unsigned item = 0; item < 2; item++)
        for (const LoopInstance *loop = works[item]->loop; loop; loop = loop->outer) {
            const TripClass own =
                intervals_trip(prover->intervals, works[item], approaches[item], loop);
            if (own == TRIP_FIRST || own == TRIP_AFTER_START) {
                const Term *is_first = term_less(terms, loop->number, one);
                all = formula_and(
                    smt, all,
                    formula_of(smt, item,
                               own == TRIP_FIRST ? is_first : term_not(terms, is_first)));
            }
            if (item || (own != TRIP_OF_START && own != TRIP_AFTER_START) ||
                !loop_encloses(loop, works[1]->loop))
                continue;
            const TripClass other =
                intervals_trip(prover->intervals, works[1], approaches[1], loop);
            if (other == TRIP_OF_START || other == TRIP_AFTER_START)
                all = formula_and(
                    smt, all,
                    formula_equal(
                        smt,
                        formula_of(smt, 0,
                                   term_add(terms, loop->number, -(own == TRIP_AFTER_START), one)),
                        formula_of(
                            smt, 1,
                            term_add(terms, loop->number, -(other == TRIP_AFTER_START), one))));
        }
    return all;
}

void pair_pose_conflict(const Prover *prover, const SharedOp *a, const SharedOp *b)
{
    Terms *terms = prover->encoder->terms;
    Smt *smt = prover->smt;
    begin(prover, a->path, b->path);
    question_assert(smt,
                    formula_less(smt, formula_of(smt, 0, a->place[0]),
                                 formula_of(smt, 1, term_add(terms, b->place[0], 1, b->bytes))));
    question_assert(smt,
                    formula_less(smt, formula_of(smt, 1, b->place[0]),
                                 formula_of(smt, 0, term_add(terms, a->place[0], 1, a->bytes))));
    for (unsigned d = 1; d < 3; d++)
        question_assert(smt, formula_equal(smt, formula_of(smt, 0, a->place[d]),
                                           formula_of(smt, 1, b->place[d])));

    Formula *together = all_same(prover, prover->encoder->group_id);
    Formula *unordered = a->space == SPACE_LOCAL ? formula_of(smt, 0, term_truth(terms, false))
                                                 : formula_not(smt, together);
    FOR_EACH (Approach, x, a->approaches)
        FOR_EACH (Approach, y, b->approaches)
            if (x->start == y->start)
                unordered = formula_or(smt, unordered,
                                       from_one_barrier(prover, (const SharedOp *[]){a, b},
                                                        (const Approach *[]){x, y}));
    question_assert(smt,
                    a->space == SPACE_LOCAL ? formula_and(smt, together, unordered) : unordered);
}

/* Two work-items of a group or a sub-group, in a block on the same trips. */
static void begin_together(const Prover *prover, Frame *frame, uint32_t block,
                           bool within_sub_group)
{
    Encoder *encoder = prover->encoder;
    Smt *smt = prover->smt;
    const Term *path = encode_path(encoder, frame, block);
    begin(prover, path, path);
    question_assert(smt, all_same(prover, encoder->group_id));
    if (within_sub_group)
        question_assert(smt, pair_same(prover, encoder->sub_group_id));
    for (const LoopInstance *loop =
             encode_loop(encoder, frame, encoder->kernel->blocks[block].loop);
         loop; loop = loop->outer)
        question_assert(smt, pair_same(prover, loop->number));
}

void pair_pose_unequal(const Prover *prover, const SharedOp *meeting, Reg argument)
{
    begin_together(prover, meeting->frame, meeting->instr->block,
                   meeting->instr->flags & INSTR_SUB_GROUP);
    question_assert(
        prover->smt,
        formula_not(prover->smt,
                    pair_same(prover, encode_value(prover->encoder, meeting->frame, argument))));
}

void pair_pose_divergence(const Prover *prover, Frame *frame, uint32_t block, bool within_sub_group)
{
    Encoder *encoder = prover->encoder;
    Smt *smt = prover->smt;
    begin_together(prover, frame, block, within_sub_group);
    Formula *alike = formula_of(smt, 0, term_truth(encoder->terms, true));
    for (uint32_t s = 1; s < encoder->kernel->blocks[block].successors.count; s++)
        alike = formula_and(smt, alike, pair_same(prover, encode_edge(encoder, frame, block, s)));
    question_assert(smt, formula_not(smt, alike));
}
