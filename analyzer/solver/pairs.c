/* The two-work-item encoding. Any race is a race between some two, so two suffice. */
#include "analyzer/solver/pairs.h"

Prover prover_new(const Slice *slice, const Stated *stated, Geometry geometry, unsigned budget,
                  Arena *arena)
{
    Encoder *encoder = encoder_new(slice->flow, stated, geometry, arena);
    return (Prover){encoder, intervals_find(encoder, slice),
                    oracle_new(encoder->terms, budget, arena)};
}

Formula *pair_same(const Prover *prover, const Term *term)
{
    return formula_equal(prover->oracle, formula_of(prover->oracle, 0, term),
                         formula_of(prover->oracle, 1, term));
}

static Formula *all_same(const Prover *prover, const Term *const ids[3])
{
    Oracle *oracle = prover->oracle;
    return formula_and(oracle, pair_same(prover, ids[0]),
                       formula_and(oracle, pair_same(prover, ids[1]), pair_same(prover, ids[2])));
}

/* Two different work-items, on the given paths. */
static void begin(const Prover *prover, const Term *first, const Term *second)
{
    const Encoder *encoder = prover->encoder;
    Oracle *oracle = prover->oracle;
    question_begin(oracle);
    question_assert(oracle,
                    formula_of(oracle, 0, term_and(encoder->terms, encoder->axioms, first)));
    question_assert(oracle,
                    formula_of(oracle, 1, term_and(encoder->terms, encoder->axioms, second)));
    question_assert(oracle, formula_not(oracle, all_same(prover, encoder->global_id)));
}

/* What it means for the loops' trips if both work-items come from the same barrier. */
static Formula *from_one_barrier(const Prover *prover, const Work *const works[2],
                                 const Approach *const approaches[2])
{
    Terms *terms = prover->encoder->terms;
    Oracle *oracle = prover->oracle;
    const Term *one = term_number(terms, 1);
    Formula *all = formula_of(oracle, 0, term_truth(terms, true));
    for (unsigned item = 0; item < 2; item++)
        for (const Trips *loop = works[item]->loop; loop; loop = loop->outer) {
            const TripClass own =
                intervals_trip(prover->intervals, works[item], approaches[item], loop);
            if (own == TRIP_FIRST || own == TRIP_AFTER_START) {
                const Term *is_first = term_less(terms, loop->number, one);
                all = formula_and(
                    oracle, all,
                    formula_of(oracle, item,
                               own == TRIP_FIRST ? is_first : term_not(terms, is_first)));
            }
            if (item || (own != TRIP_OF_START && own != TRIP_AFTER_START) ||
                !trips_hold(loop, works[1]->loop))
                continue;
            const TripClass other =
                intervals_trip(prover->intervals, works[1], approaches[1], loop);
            if (other == TRIP_OF_START || other == TRIP_AFTER_START)
                all = formula_and(
                    oracle, all,
                    formula_equal(
                        oracle,
                        formula_of(oracle, 0,
                                   term_add(terms, loop->number, -(own == TRIP_AFTER_START), one)),
                        formula_of(
                            oracle, 1,
                            term_add(terms, loop->number, -(other == TRIP_AFTER_START), one))));
        }
    return all;
}

void pair_pose_conflict(const Prover *prover, const Work *a, const Work *b)
{
    Terms *terms = prover->encoder->terms;
    Oracle *oracle = prover->oracle;
    begin(prover, a->path, b->path);
    question_assert(oracle,
                    formula_less(oracle, formula_of(oracle, 0, a->place[0]),
                                 formula_of(oracle, 1, term_add(terms, b->place[0], 1, b->bytes))));
    question_assert(oracle,
                    formula_less(oracle, formula_of(oracle, 1, b->place[0]),
                                 formula_of(oracle, 0, term_add(terms, a->place[0], 1, a->bytes))));
    for (unsigned d = 1; d < 3; d++)
        question_assert(oracle, formula_equal(oracle, formula_of(oracle, 0, a->place[d]),
                                              formula_of(oracle, 1, b->place[d])));

    Formula *together = all_same(prover, prover->encoder->group_id);
    Formula *unordered = a->space == SPACE_LOCAL ? formula_of(oracle, 0, term_truth(terms, false))
                                                 : formula_not(oracle, together);
    FOR_EACH (Approach, x, a->approaches)
        FOR_EACH (Approach, y, b->approaches)
            if (x->start == y->start)
                unordered = formula_or(
                    oracle, unordered,
                    from_one_barrier(prover, (const Work *[]){a, b}, (const Approach *[]){x, y}));
    question_assert(oracle,
                    a->space == SPACE_LOCAL ? formula_and(oracle, together, unordered) : unordered);
}

/* Two work-items of a group or a sub-group, in a block on the same trips. */
static void begin_together(const Prover *prover, Frame *frame, uint32_t block,
                           bool within_sub_group)
{
    Encoder *encoder = prover->encoder;
    Oracle *oracle = prover->oracle;
    const Term *path = encode_path(encoder, frame, block);
    begin(prover, path, path);
    question_assert(oracle, all_same(prover, encoder->group_id));
    if (within_sub_group)
        question_assert(oracle, pair_same(prover, encoder->sub_group_id));
    for (const Trips *loop = encode_trips(encoder, frame, encoder->kernel->blocks[block].loop);
         loop; loop = loop->outer)
        question_assert(oracle, pair_same(prover, loop->number));
}

void pair_pose_unequal(const Prover *prover, const Work *meeting, Reg argument)
{
    begin_together(prover, meeting->frame, meeting->instr->block,
                   meeting->instr->flags & INSTR_SUB_GROUP);
    question_assert(
        prover->oracle,
        formula_not(prover->oracle,
                    pair_same(prover, encode_value(prover->encoder, meeting->frame, argument))));
}

void pair_pose_parting(const Prover *prover, Frame *frame, uint32_t block, bool within_sub_group)
{
    Encoder *encoder = prover->encoder;
    Oracle *oracle = prover->oracle;
    begin_together(prover, frame, block, within_sub_group);
    Formula *alike = formula_of(oracle, 0, term_truth(encoder->terms, true));
    for (uint32_t s = 1; s < encoder->kernel->blocks[block].successors.count; s++)
        alike =
            formula_and(oracle, alike, pair_same(prover, encode_edge(encoder, frame, block, s)));
    question_assert(oracle, formula_not(oracle, alike));
}
