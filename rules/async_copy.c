/* An asynchronous copy is used too early, never awaited, or not made alike by the group. */
#include "rules/witness.h"

static void describe_conflict(const Observation *seen, Finding *finding)
{
    finding_say(finding, "'%s' is used while an asynchronous copy may be using it too",
                seen->memory.array);
    witness_conflict(seen, finding);
    finding->weight = 1; /* it shows more than a copy that is merely never awaited */
    if (seen->conflict.traits & TRAIT_ACROSS_GROUPS)
        finding_note(
            finding,
            "nothing orders different work-groups; give each group a part of '%s' of its own",
            seen->memory.array);
    else
        finding_note(finding,
                     "call wait_group_events() before any later access, and barrier(%s) between "
                     "any earlier access and the copy",
                     space_fence(seen->memory.space));
}

static bool claims(const Observation *seen)
{
    const Op first = seen->events[0].op, second = seen->events[1].op;
    if (seen->kind == OBSERVED_DIVERGENCE || seen->kind == OBSERVED_UNEQUAL)
        return first == OP_ASYNC_COPY || first == OP_WAIT;
    return seen->kind == OBSERVED_UNAWAITED || first == OP_ASYNC_COPY || second == OP_ASYNC_COPY;
}

static void describe(const Observation *seen, Finding *finding)
{
    const char *name = seen->events[0].builtin;
    for (unsigned e = 0; e < 2; e++)
        if (op_synchronises(seen->events[e].op))
            finding_blame(finding, "copy", seen->events[e].at, "");
    if (seen->kind == OBSERVED_CONFLICT) {
        describe_conflict(seen, finding);
        return;
    }
    if (seen->kind == OBSERVED_UNAWAITED) {
        finding_say(finding, "the kernel can end without waiting for this copy");
    } else {
        finding_say(finding,
                    seen->kind == OBSERVED_UNEQUAL
                        ? "the work-items of a group call '%s' with different arguments"
                        : "only part of a work-group calls '%s'",
                    name);
        finding_relate(finding, seen->at, "%s and %s differ here",
                       witness_actor(seen, 0, finding->arena),
                       witness_actor(seen, 1, finding->arena));
        witness_guard(seen, finding);
    }
    witness_attach(seen, finding);
    finding_note(finding, seen->kind == OBSERVED_UNAWAITED
                              ? "pass its event to wait_group_events() before the kernel ends"
                              : "the group makes one copy together; call it from every work-item "
                                "with the same arguments");
}

const Rule rule_async_copy = {
    .name = "async-copy",
    .summary = "An asynchronous copy is used before its wait, never awaited, or not made alike by "
               "the whole group",
    .reason = "`async_work_group_copy` only starts a copy. Until `wait_group_events` has\n"
              "returned for its event, the destination may hold anything and the source must\n"
              "not change, and a kernel must not end with a copy under way. The copy is not a\n"
              "barrier either: work-items that used its source or destination earlier need a\n"
              "barrier before it starts.\n"
              "\n"
              "The whole group makes one copy, so every work-item must reach the call, and the\n"
              "wait, with the same arguments.\n",
    .faulty = "kernel void weigh(global const float *weights, global float *v)\n"
              "{\n"
              "    local float w[8];\n"
              "    event_t done = async_work_group_copy(w, weights, 8, 0);\n"
              "    v[get_global_id(0)] *= w[get_global_id(0) % 8];\n"
              "    wait_group_events(1, &done);\n"
              "}\n",
    .repaired = "kernel void weigh(global const float *weights, global float *v)\n"
                "{\n"
                "    local float w[8];\n"
                "    event_t done = async_work_group_copy(w, weights, 8, 0);\n"
                "    wait_group_events(1, &done);\n"
                "    v[get_global_id(0)] *= w[get_global_id(0) % 8];\n"
                "}\n",
    .kinds = OBSERVED_CONFLICT | OBSERVED_DIVERGENCE | OBSERVED_UNEQUAL | OBSERVED_UNAWAITED,
    .claims = claims,
    .describe = describe,
};
