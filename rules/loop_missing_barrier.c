/* Work-items of one group conflict inside a loop that lacks a barrier. */
#include "rules/fix/barriers.h"
#include "rules/witness.h"

static bool claims(const Observation *seen)
{
    return seen->conflict.loop.file;
}

static void describe(const Observation *seen, Finding *finding)
{
    const char *fence = space_fence(seen->memory.space);
    finding_say(finding, "'%s' is written in a loop while other work-items of the group %s it",
                seen->memory.array, seen->events[1].writes ? "write" : "read");
    witness_conflict(seen, finding);
    witness_blame_interval(seen, finding);
    if (seen->conflict.next_trip)
        finding_note(finding,
                     "a work-item can start the next trip while others are still on this one; add "
                     "barrier(%s) inside the loop between the two accesses, where the whole group "
                     "reaches it",
                     fence);
    else if (!witness_gap(seen))
        finding_note(finding,
                     "read into a private variable, call barrier(%s) where the whole group reaches "
                     "it, and then write; each trip also needs a barrier before its reads",
                     fence);
    else
        finding_note(finding,
                     "add barrier(%s) inside the loop between %s, where the whole group reaches it",
                     fence, witness_gap(seen));
}

const Rule rule_loop_missing_barrier = {
    .name = "loop-missing-barrier",
    .summary = "Work-items of one group conflict, and a barrier in a loop would cure it",
    .reason = "A fast work-item can be a whole trip of a loop ahead of a slow one. A loop that\n"
              "writes shared memory and then reads it therefore needs two barriers: one before\n"
              "the reads, and one before the next trip's writes. The second is the one that\n"
              "gets forgotten, and barriers outside the loop do not replace either.\n"
              "\n"
              "Every work-item of the group must reach the barrier on every trip, so keep it\n"
              "outside any test of an id. Where one statement reads a neighbour's element and\n"
              "writes its own, read into a private variable first.\n",
    .faulty = "kernel void circulate(global float *v, local float *ring, int steps)\n"
              "{\n"
              "    int me = get_local_id(0), next = (me + 1) % get_local_size(0);\n"
              "    float x = v[get_global_id(0)];\n"
              "    for (int s = 0; s < steps; s++) {\n"
              "        ring[me] = x;\n"
              "        barrier(CLK_LOCAL_MEM_FENCE);\n"
              "        x += ring[next];\n"
              "    }\n"
              "    v[get_global_id(0)] = x;\n"
              "}\n",
    .repaired = "kernel void circulate(global float *v, local float *ring, int steps)\n"
                "{\n"
                "    int me = get_local_id(0), next = (me + 1) % get_local_size(0);\n"
                "    float x = v[get_global_id(0)];\n"
                "    for (int s = 0; s < steps; s++) {\n"
                "        ring[me] = x;\n"
                "        barrier(CLK_LOCAL_MEM_FENCE);\n"
                "        x += ring[next];\n"
                "        barrier(CLK_LOCAL_MEM_FENCE);\n"
                "    }\n"
                "    v[get_global_id(0)] = x;\n"
                "}\n",
    .family = "barrier",
    .kinds = OBSERVED_CONFLICT,
    .claims = claims,
    .describe = describe,
    .propose = propose_barriers,
};
