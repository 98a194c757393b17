/* Steers the search with the solver. It runs only where sampling has a known blind spot, so most
 * kernels never start Z3. */
#include "analyzer/solver/solver.h"

#include "analyzer/solver/pairs.h"

enum {
    EXTEND_BUDGET = 600 * 1000,
    MOST_ANSWERS = 6,
    FAR_CONSTANT = 48,
    FARTHEST_ID = 1 << 24
};

typedef struct {
    const Contract *contract;
    const Plan *plan;
    const Launch *launch;
    Prover prover;
    GArray *plans;
} Extension;

/* Whether a value is a function of ids that changes its behaviour only far from the origin: it
 * compares an id with a large constant, or keeps only an id's low bits. An index that is merely
 * spaced by constants, or that also uses the high bits, tells how large the launch may be instead.
 */
static bool changes_far_away(const Flow *flow, const Instr *instr, Depends *divided)
{
    const Register *constant =
        op_is_integer(instr->op) ? &flow->kernel->registers[kernel_operand(flow->kernel, instr, 1)]
                                 : NULL;
    if (!constant)
        return false;
    const uint32_t side = constant->is_constant ? 0 : 1;
    constant = &flow->kernel->registers[kernel_operand(flow->kernel, instr, !side)];
    const Depends depends = flow_operand(flow, instr, side).depends;
    if (!constant->is_constant || !(depends & ON_GROUP) || (depends & ON_DATA))
        return false;
    if (instr->op == OP_SDIV || instr->op == OP_UDIV || instr->op == OP_LSHR ||
        instr->op == OP_ASHR)
        *divided |= depends;
    if (instr->op == OP_AND && instr->variant == AND_RESIZES)
        return instr->type.bits < 32;
    return constant->value >= FAR_CONSTANT && (instr->op == OP_AND || instr->op == OP_SREM ||
                                               instr->op == OP_UREM || op_is_comparison(instr->op));
}

bool solver_sees_blind_spot(const Contract *contract)
{
    const Kernel *kernel = contract->flow->kernel;
    Depends divided = 0;
    bool found = false;
    for (uint32_t i = 0; i < kernel->instr_count; i++)
        found |= contract->slice->instrs[i] &&
                 changes_far_away(contract->flow, &kernel->instrs[i], &divided);
    return found && !divided;
}

/* Whether terms are a plain sum of ids, trips and arguments. */
static bool is_affine(const Term *term)
{
    bool affine = term->kind == TERM_SUM || term->kind == TERM_PRODUCT || term->kind == TERM_SYMBOL;
    for (uint32_t i = 0; affine && i < term->count; i++)
        affine = is_affine(term->parts[i]);
    return affine;
}

static Plan plan_from_example(const Extension *extension)
{
    const Encoder *encoder = extension->prover.encoder;
    Plan plan = *extension->plan;
    for (unsigned item = 0; item < 2; item++)
        for (unsigned d = 0; d < 3; d++)
            plan.focus[item][d] =
                (uint64_t)question_example(extension->prover.smt, item, encoder->global_id[d]);
    return plan;
}

static void limit(const Prover *prover, unsigned item, const Term *term, int64_t least,
                  int64_t most)
{
    Terms *terms = prover->encoder->terms;
    question_assert(prover->smt,
                    formula_of(prover->smt, item,
                               term_and(terms, term_at_most(terms, term_number(terms, least), term),
                                        term_at_most(terms, term, term_number(terms, most)))));
}

/* Asks for two work-items that enter a piece of work, changing only the arguments that decide it
 * and that the contract does not set. */
static void enter(Extension *extension, const SharedOp *work)
{
    const Prover *prover = &extension->prover;
    const Encoder *encoder = prover->encoder;
    const Depends guard =
        encoder->flow->guards[work->instr->block] & ~extension->contract->id_extents;
    for (int64_t most = 1 << 10; most <= FARTHEST_ID; most <<= 7) {
        question_begin(prover->smt);
        for (unsigned item = 0; item < 2; item++) {
            question_assert(prover->smt,
                            formula_of(prover->smt, item,
                                       term_and(encoder->terms, encoder->axioms, work->path)));
            for (unsigned d = 0; d < 3; d++)
                limit(prover, item, encoder->groups[d], 1,
                      MAX(most, (int64_t)encoder->geometry.groups[d]));
        }
        for (uint32_t i = 0; i < encoder->kernel->input_count; i++)
            if (encoder->inputs[i] && !term_is_number(encoder->inputs[i]))
                limit(prover, 0, encoder->inputs[i], 0, 2 * most);
        if (question_ask(prover->smt, NULL, NULL, 0) != ANSWER_POSSIBLE)
            continue;
        Plan plan = plan_from_example(extension);
        for (uint32_t i = 0; i < encoder->kernel->input_count; i++)
            if (encoder->inputs[i] && (guard & flow_input(i)))
                plan = plan_pinned(plan, i, question_example(prover->smt, 0, encoder->inputs[i]));
        g_array_append_val(extension->plans, plan);
        return;
    }
}

/* Asks for a conflict between two work-items. Extents may grow with the launch; the other arguments
 * keep their values. */
static void collide(Extension *extension, const SharedOp *a, const SharedOp *b)
{
    const Prover *prover = &extension->prover;
    const Encoder *encoder = prover->encoder;
    const bool is_stated = stated_has_size(extension->contract->stated);
    if (pair_safe_size(prover, a, b) == UINT64_MAX ||
        ((a->place[0]->flags | b->place[0]->flags) & TERM_DATA) ||
        (!is_stated && is_affine(a->place[0]) && is_affine(b->place[0])))
        return;
    pair_pose_conflict(prover, a, b);
    for (uint32_t i = 0; i < encoder->kernel->input_count; i++) {
        const int64_t value = extension->launch->inputs[i];
        const bool grows = !is_stated && encoder->geometry.dimensions == 1 &&
                           (extension->contract->id_extents & flow_input(i));
        if (encoder->inputs[i] && !term_is_number(encoder->inputs[i]))
            limit(prover, 0, encoder->inputs[i], value, grows ? INT32_MAX : value);
    }
    /* Rows that run into each other are the sign of a launch too wide for its constants. */
    for (unsigned d = 0; d < 3 && !is_stated; d++)
        if (d == 0)
            limit(prover, 0, encoder->global_size[d], 1, FARTHEST_ID);
        else
            question_assert(prover->smt, pair_same(prover, encoder->global_id[d]));
    if (question_ask(prover->smt, NULL, NULL, 0) != ANSWER_POSSIBLE)
        return;
    const Plan plan = plan_from_example(extension);
    g_array_append_val(extension->plans, plan);
}

GArray *solver_extend(const Contract *contract, const Plan *plan, const Launch *launch,
                      const bool *hidden, bool is_sampled)
{
    g_autoptr(Arena) arena = arena_new();
    Extension extension = {contract, plan, launch,
                           prover_new(contract, launch, true, EXTEND_BUDGET, arena),
                           arena_array(contract->arena, sizeof(Plan))};
    const Intervals *intervals = extension.prover.intervals;
    const GArray *lists[] = {intervals->accesses, intervals->meetings};
    for (unsigned l = 0; l < 2 && !intervals->obstacle; l++)
        FOR_EACH (SharedOp, work, lists[l])
            if (extension.plans->len < MOST_ANSWERS && smt_has_budget(extension.prover.smt) &&
                hidden[work->instr - contract->flow->kernel->instrs])
                enter(&extension, work);
    FOR_EACH (SharedOp, b, intervals->accesses)
        for (const SharedOp *a = &g_array_index(intervals->accesses, SharedOp, 0);
             a <= b && is_sampled && !intervals->obstacle; a++)
            if (extension.plans->len < 2 * MOST_ANSWERS && smt_has_budget(extension.prover.smt))
                collide(&extension, a, b);
    return extension.plans;
}
