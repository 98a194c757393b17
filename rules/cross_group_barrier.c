/* A barrier, or a loop that waits on memory, is expected to order different work-groups. */
#include "rules/witness.h"

static void describe_spin(const Observation *seen, Finding *finding)
{
    finding_say(finding,
                "this loop waits on '%s' for a work-group that may not start until the loop ends",
                seen->memory.array);
    finding_relate(finding, seen->events[1].at, "%s writes %s here, which %s waits for",
                   witness_actor(seen, 1, finding->arena), seen->memory.element,
                   witness_actor(seen, 0, finding->arena));
    finding_blame(finding, "spin", seen->at, "");
    witness_attach(seen, finding);
}

static bool claims(const Observation *seen)
{
    /* If groups also meet between the same two barriers, no barrier was meant to order them. */
    const unsigned across = seen->conflict.traits & (TRAIT_ACROSS_GROUPS | TRAIT_ACROSS_IN_STEP);
    return seen->kind == OBSERVED_SPIN || across == TRAIT_ACROSS_GROUPS;
}

static void describe(const Observation *seen, Finding *finding)
{
    if (seen->kind == OBSERVED_SPIN) {
        describe_spin(seen, finding);
    } else {
        finding_say(finding, "'%s' is shared between work-groups, which a barrier does not order",
                    seen->memory.array);
        witness_conflict(seen, finding);
        finding_relate(finding, seen->conflict.barrier,
                       "this barrier orders only the work-items of one group");
        finding_blame(finding, "barrier", seen->conflict.barrier, seen->function);
    }
    witness_blame_array(seen, finding);
    if (witness_note_special_cure(seen, finding))
        return;
    finding_note(finding, "only the end of a kernel orders work-groups; split the kernel in two, "
                          "or write to a second buffer");
    witness_note_single_group(seen, finding);
}

const Rule rule_cross_group_barrier = {
    .name = "cross-group-barrier",
    .summary = "Different work-groups conflict, and a barrier or a hand-made spin barrier was "
               "meant to order them",
    .reason = "`barrier()` holds back only the work-items of one group, whatever its flags.\n"
              "Another group may not have started yet, or may already have finished. The kernel\n"
              "works while the whole launch fits in one group, and goes wrong at the edges of\n"
              "groups once it does not.\n"
              "\n"
              "Waiting in a loop for a counter or a flag is no substitute. OpenCL does not\n"
              "promise that a later group starts before an earlier one ends, so the loop can\n"
              "wait for ever.\n"
              "\n"
              "The only barrier across groups is the end of a kernel. Split the kernel there,\n"
              "and enqueue the parts one after the other. If the kernel is only ever launched\n"
              "as one group, say so with `// clvet: launch groups=1` above it.\n",
    .faulty = "kernel void rescale(global float *v, global float *first)\n"
              "{\n"
              "    size_t i = get_global_id(0);\n"
              "    if (i == 0)\n"
              "        *first = v[0];\n"
              "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
              "    v[i] /= *first;\n"
              "}\n",
    .repaired = "kernel void take_first(global const float *v, global float *first)\n"
                "{\n"
                "    *first = v[0];\n"
                "}\n"
                "\n"
                "kernel void rescale(global float *v, global const float *first)\n"
                "{\n"
                "    v[get_global_id(0)] /= *first;\n"
                "}\n",
    .family = "groups",
    .kinds = OBSERVED_CONFLICT | OBSERVED_SPIN,
    .claims = claims,
    .describe = describe,
};
