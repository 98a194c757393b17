/* A proof shows that every barrier is reached by whole groups, and that no pair of accesses can
 * conflict. It is tried for any local size first, and then for the likeliest one. Conditions on
 * arguments are taken on only where a question cannot be answered without them. */
#include "analyzer/solver/solver.h"

#include "analyzer/solver/conditions.h"
#include "analyzer/solver/pairs.h"

#include <inttypes.h>
#include <string.h>

enum {
    PROOF_BUDGET = 6 * 1000 * 1000,
    LEAST_SIZE_BOUND = 64
};

typedef struct {
    Prover prover;
    Conditions conditions;
    bool *accepted, *trying; /* for each condition */
    uint64_t largest_size;   /* in x, at which accesses with constant offsets stay apart */
    const Launch *launch;
    GHashTable *settled; /* pairs and branches */
    Proof proof;
} Attempt;

/* Whether the question that was posed is impossible, perhaps under more conditions. */
static Answer refute(Attempt *attempt)
{
    const unsigned count = attempt->conditions.truths->len;
    const Term *const *truths = (const Term *const *)attempt->conditions.truths->pdata;
    Smt *smt = attempt->prover.smt;
    bool *trying = attempt->trying, *fewer = trying + count;
    memcpy(trying, attempt->accepted, count);
    Answer answer = question_ask(smt, truths, trying, count);
    if (answer == ANSWER_IMPOSSIBLE || !count)
        return answer;
    memset(trying, true, count);
    answer = question_ask(smt, truths, trying, count);
    for (unsigned i = count; answer == ANSWER_IMPOSSIBLE && i-- > 0;) {
        if (!trying[i] || attempt->accepted[i])
            continue;
        /* Could milder conditions do without this one? */
        for (unsigned j = 0; j < count; j++)
            fewer[j] = j < i || attempt->accepted[j];
        if (question_ask(smt, truths, fewer, count) == ANSWER_IMPOSSIBLE)
            memcpy(trying, fewer, count);
        else
            attempt->accepted[i] = true;
    }
    return answer;
}

static bool settle(Attempt *attempt, Position at, Position other, const char *reason)
{
    const Answer answer = refute(attempt);
    if (answer == ANSWER_IMPOSSIBLE)
        return true;
    attempt->proof.reason = answer == ANSWER_POSSIBLE ? reason : "the solver's budget ran out";
    attempt->proof.at = at;
    attempt->proof.other = other;
    return false;
}

static bool is_new(const Attempt *attempt, uint64_t key)
{
    return g_hash_table_add(attempt->settled, g_memdup2(&key, sizeof key));
}

/* Whether every branch that decides if the block runs goes one way for the whole group. */
static bool runs_together(Attempt *attempt, const SharedOp *meeting, Frame *frame, uint32_t block)
{
    const Encoder *encoder = attempt->prover.encoder;
    const Kernel *kernel = encoder->kernel;
    const bool of_sub_group = meeting->instr->flags & INSTR_SUB_GROUP;
    FOR_RANGE (c, kernel->blocks[block].controllers) {
        const uint32_t branch = kernel->edges[c];
        const Instr *test = &kernel->instrs[kernel_terminator(kernel, branch)];
        if (!is_new(attempt, hash_mix(hash_mix((uintptr_t)frame, branch), of_sub_group)))
            continue;
        if (!runs_together(attempt, meeting, frame, branch))
            return false;
        if (encoder->uniformity[kernel_operand(kernel, test, 0)] != NON_UNIFORM)
            continue;
        pair_pose_divergence(&attempt->prover, frame, branch, of_sub_group);
        if (!settle(attempt, meeting->instr->at, test->at,
                    "a group may go both ways at a branch that leads here"))
            return false;
    }
    return !frame->call || runs_together(attempt, meeting, frame->caller, frame->call->block);
}

static bool fills_sub_groups(const Geometry *geometry)
{
    const uint64_t *size = geometry->local_size, items = size[0] * size[1] * size[2];
    return items && geometry->sub_group_size && items % geometry->sub_group_size == 0;
}

static bool is_called_alike(Attempt *attempt, const SharedOp *meeting)
{
    const Encoder *encoder = attempt->prover.encoder;
    const Instr *call = meeting->instr;
    if ((call->flags & INSTR_BLOCK) && !fills_sub_groups(&encoder->geometry)) {
        attempt->proof.reason = "a sub-group may not be full here";
        attempt->proof.at = call->at;
        return false;
    }
    FOR_RANGE (a, instr_uniform_operands(call)) {
        const Reg argument = kernel_operand(encoder->kernel, call, a);
        if (encoder->uniformity[argument] != NON_UNIFORM)
            continue;
        pair_pose_unequal(&attempt->prover, meeting, argument);
        if (!settle(attempt, call->at, (Position){0},
                    "work-items may pass different arguments here"))
            return false;
    }
    return (call->flags & INSTR_NON_UNIFORM) ||
           runs_together(attempt, meeting, meeting->frame, call->block);
}

static uint64_t fingerprint(const SharedOp *access)
{
    uint64_t hash =
        hash_mix(hash_mix(access->path->id, access->bytes->id), (uintptr_t)access->loop);
    for (unsigned d = 0; d < 3; d++)
        hash = hash_mix(hash, access->place[d]->id);
    FOR_EACH (Approach, approach, access->approaches)
        hash = hash_mix(hash + approach->start, (uintptr_t)approach->crossed);
    return hash;
}

static bool stay_apart(Attempt *attempt, const SharedOp *a, const SharedOp *b)
{
    const uint64_t size = pair_safe_size(&attempt->prover, a, b);
    if (size >= MAX(attempt->launch->global_size[0], LEAST_SIZE_BOUND)) {
        attempt->largest_size = MIN(attempt->largest_size, size);
        return true;
    }
    const uint64_t x = fingerprint(a), y = fingerprint(b);
    if (!is_new(attempt, hash_mix(MIN(x, y), MAX(x, y))))
        return true;
    pair_pose_conflict(&attempt->prover, a, b);
    const bool by_data = (a->place[0]->flags | b->place[0]->flags) & TERM_DATA;
    return settle(attempt, (a->writes ? a : b)->instr->at, (a->writes ? b : a)->instr->at,
                  by_data
                      ? "an index rests on memory or on arithmetic that the prover does not follow"
                      : "two work-items may touch the same element");
}

static bool everything_holds(Attempt *attempt)
{
    const Intervals *intervals = attempt->prover.intervals;
    attempt->proof.reason = intervals->obstacle;
    attempt->proof.at = intervals->obstacle_at;
    if (intervals->obstacle)
        return false;
    FOR_EACH (SharedOp, meeting, intervals->meetings)
        if (!is_called_alike(attempt, meeting))
            return false;
    FOR_EACH (SharedOp, b, intervals->accesses)
        for (const SharedOp *a = &g_array_index(intervals->accesses, SharedOp, 0); a <= b; a++)
            if (!stay_apart(attempt, a, b))
                return false;
    return true;
}

static void list_assumptions(const Search *search, const Attempt *attempt, GPtrArray *assumes)
{
    const Kernel *kernel = search->flow->kernel;
    unsigned buffers = 0;
    for (uint32_t p = 0; p < kernel->param_count; p++)
        buffers += kernel->params[p].kind != PARAM_VALUE && kernel->params[p].object != NONE &&
                   kernel->objects[kernel->params[p].object].space != SPACE_LOCAL &&
                   kernel->objects[kernel->params[p].object].param == p;
    if (attempt->largest_size != UINT64_MAX)
        g_ptr_array_add(assumes, arena_printf(search->arena, "global size x <= %" PRIu64,
                                              attempt->largest_size));
    for (guint c = 0; c < attempt->conditions.words->len; c++)
        if (attempt->accepted[c])
            g_ptr_array_add(assumes,
                            arena_strdup(search->arena, attempt->conditions.words->pdata[c]));
    if (!search->stated->global_size.count && !search->stated->global_offset.count &&
        search->flow->global_ids)
        g_ptr_array_add(assumes, "no global offset");
    if (!search->stated->global_size.count && search->flow->sees_groups)
        g_ptr_array_add(assumes, "all groups have the same size");
    if (attempt->prover.encoder->assumes_no_overflow)
        g_ptr_array_add(assumes, "index arithmetic does not overflow");
    if (buffers > 1)
        g_ptr_array_add(assumes, "buffers do not overlap");
}

static Proof attempt_proof(const Search *search, const Launch *launch, bool fixes_local_size)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) settled =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    GPtrArray *assumes = arena_list(search->arena);
    const Geometry geometry = conditions_geometry(search, launch, fixes_local_size, assumes);
    Attempt attempt = {
        .prover = prover_new(search->planner->slice, search->stated, geometry, PROOF_BUDGET, arena),
        .largest_size = UINT64_MAX,
        .launch = launch,
        .settled = settled,
        .proof.assumes = assumes};
    attempt.conditions = conditions_propose(search, launch, attempt.prover.encoder);
    attempt.accepted = ARENA_NEW(arena, bool, attempt.conditions.truths->len);
    attempt.trying = ARENA_NEW(arena, bool, 2 * (size_t)attempt.conditions.truths->len);
    attempt.proof.holds = everything_holds(&attempt) && !attempt.prover.encoder->too_large;
    if (attempt.proof.holds)
        list_assumptions(search, &attempt, assumes);
    else if (!attempt.proof.reason)
        attempt.proof.reason = "the kernel is too large for the prover";
    return attempt.proof;
}

Proof solver_prove(const Search *search)
{
    const Launch *launch = &search_best(search)->launch;
    for (unsigned d = 0; d < 3; d++)
        if (launch->global_size[d] % launch->local_size[d])
            return (Proof){.reason = "groups of different sizes are beyond the prover"};
    const Proof general = attempt_proof(search, launch, false);
    const bool shape_is_open = !search->stated->local_size.count ||
                               (search->flow->sees_sub_groups && !search->stated->sub_group_size);
    return general.holds || !shape_is_open || !search->flow->sees_groups
               ? general
               : attempt_proof(search, launch, true);
}
