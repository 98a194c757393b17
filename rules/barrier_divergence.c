/* Part of a group waits at a barrier or a collective call that the rest does not reach. */
#include "rules/fix/barriers.h"
#include "rules/witness.h"

static void describe_unequal(const Observation *seen, Finding *finding)
{
    const Event *call = &seen->events[0];
    const bool is_barrier = call->op == OP_BARRIER;
    finding_say(finding, "'%s' needs the same %s from every work-item of a %s", call->builtin,
                is_barrier       ? "flags and scope"
                : call->is_block ? "address"
                                 : "index",
                call->of_sub_group ? "sub-group" : "work-group");
    finding_relate(finding, seen->at, "%s and %s differ here",
                   witness_actor(seen, 0, finding->arena), witness_actor(seen, 1, finding->arena));
    finding_blame(finding, "arguments", seen->at, "");
    witness_attach(seen, finding);
    if (is_barrier)
        finding_note(finding, "pass every flag, and the widest scope, that any work-item needs");
    else if (call->is_block)
        finding_note(finding, "pass the start of the sub-group's block; the function adds each "
                              "work-item's place in it");
    else
        finding_note(finding, "to give each work-item a source of its own, use %s",
                     call->of_sub_group ? "sub_group_shuffle()" : "local memory and a barrier");
}

static void describe_partial(const Observation *seen, Finding *finding)
{
    finding_say(finding, "'%s' is called by a sub-group that is not full", seen->events[0].builtin);
    finding_relate(finding, seen->at, "the sub-group of %s has fewer than %u work-items",
                   witness_actor(seen, 0, finding->arena), seen->witness.launch->sub_group_size);
    finding_blame(finding, "size", seen->kernel->at, "");
    witness_attach(seen, finding);
    finding_note(finding, "make the group's size a multiple of the sub-group's");
}

static void describe(const Observation *seen, Finding *finding)
{
    if (seen->kind != OBSERVED_DIVERGENCE) {
        (seen->kind == OBSERVED_UNEQUAL ? describe_unequal : describe_partial)(seen, finding);
        return;
    }
    const Event *waiting = &seen->events[0], *other = &seen->events[1];
    const char *first = witness_actor(seen, 0, finding->arena),
               *second = witness_actor(seen, 1, finding->arena);
    const char *what = waiting->op == OP_BARRIER ? "barrier" : "call";
    finding_say(finding, "only part of a %s reaches this %s",
                waiting->of_sub_group ? "sub-group" : "work-group",
                waiting->op == OP_BARRIER
                    ? "barrier"
                    : arena_printf(finding->arena, "call of '%s'", waiting->builtin));
    witness_guard(seen, finding);
    if (!other->at.file)
        finding_relate(finding, seen->at, "%s waits here for %s, which has left the kernel", first,
                       second);
    else if (position_equal(other->at, seen->at))
        finding_relate(
            finding, seen->at,
            "%s and %s come here on different trips of a loop, or through different calls", first,
            second);
    else
        finding_relate(finding, other->at, "%s waits here instead, while %s waits at that %s",
                       second, first, what);
    finding_blame(finding, "guard", seen->guard.at.file ? seen->guard.at : seen->at, "");
    finding_blame(finding, "barrier", seen->at, seen->function);
    finding->weight = seen->guard.at.file != NULL; /* it shows where to mend */
    witness_attach(seen, finding);
    finding_note(
        finding,
        "let every work-item reach the %s equally often, and put only the work under the test",
        what);
}

/* The barrier under the test may be the one that either work-item waits at. */
static void propose(const Observation *seen, const Outline *outline, Finding *finding)
{
    if (seen->kind != OBSERVED_DIVERGENCE)
        return;
    const AstNode *first = node_statement(outline_at(outline, seen->events[0].at));
    const AstNode *second = node_statement(outline_at(outline, seen->events[1].at));
    if (node_is_barrier(first))
        propose_hoist(first, finding);
    if (node_is_barrier(second) && second != first)
        propose_hoist(second, finding);
}

const Rule rule_barrier_divergence = {
    .name = "barrier-divergence",
    .summary = "Only part of a group reaches a barrier or a collective call",
    .reason = "Either every work-item of a group reaches a barrier or none does, and in a loop\n"
              "they must all reach it on every trip. Otherwise the behaviour is undefined: some\n"
              "devices hang, some let the others go on too early, and some happen to do what\n"
              "was meant. The same holds for work-group functions, and for sub-group barriers\n"
              "and functions within a sub-group. All must also pass a barrier the same flags\n"
              "and scope, a broadcast the same source, and a block read or write the same\n"
              "address. A block read or write needs a full sub-group.\n"
              "\n"
              "The usual causes are an early `return` for work-items past the end of the data,\n"
              "a `continue`, a barrier inside a test of an id, and a loop whose trip count\n"
              "differs between work-items. Guard the work instead of the barrier.\n",
    .faulty = "kernel void minus_left(global float *v, local float *row, int n)\n"
              "{\n"
              "    int i = get_global_id(0), me = get_local_id(0);\n"
              "    if (i >= n)\n"
              "        return;\n"
              "    row[me] = v[i];\n"
              "    barrier(CLK_LOCAL_MEM_FENCE);\n"
              "    v[i] -= row[max(me - 1, 0)];\n"
              "}\n",
    .repaired = "kernel void minus_left(global float *v, local float *row, int n)\n"
                "{\n"
                "    int i = get_global_id(0), me = get_local_id(0);\n"
                "    if (i < n)\n"
                "        row[me] = v[i];\n"
                "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                "    if (i < n)\n"
                "        v[i] -= row[max(me - 1, 0)];\n"
                "}\n",
    .kinds = OBSERVED_DIVERGENCE | OBSERVED_UNEQUAL | OBSERVED_PARTIAL,
    .describe = describe,
    .propose = propose,
};
