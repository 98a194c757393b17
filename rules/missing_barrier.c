/* Work-items of one group conflict, outside any loop that holds both accesses. */
#include "rules/fix/barriers.h"
#include "rules/witness.h"

static void describe(const Observation *seen, Finding *finding)
{
    const char *fence = space_fence(seen->memory.space);
    finding_say(finding, "'%s' is written while other work-items of the group %s it",
                seen->memory.array, seen->events[1].writes ? "write" : "read");
    witness_conflict(seen, finding);
    witness_blame_interval(seen, finding);
    if (witness_note_special_cure(seen, finding))
        return;
    if (!witness_gap(seen))
        finding_note(finding,
                     "read into a private variable, call barrier(%s) where the whole group reaches "
                     "it, and then write",
                     fence);
    else
        finding_note(finding, "add barrier(%s) between %s, where the whole group reaches it", fence,
                     witness_gap(seen));
}

const Rule rule_missing_barrier = {
    .name = "missing-barrier",
    .summary = "Work-items of one group conflict, and a barrier would cure it",
    .reason = "The work-items of a group share local and global memory, but see each other's\n"
              "writes only after a barrier that fences that memory. Without one, a read may\n"
              "come before the write that it needs, or after one that it should have preceded.\n"
              "Small groups on a GPU often run in step and hide the fault.\n"
              "\n"
              "Put a barrier between the two accesses, where every work-item of the group\n"
              "reaches it.\n",
    .faulty = "kernel void minus_last(global float *v)\n"
              "{\n"
              "    local float last;\n"
              "    if (get_local_id(0) == get_local_size(0) - 1)\n"
              "        last = v[get_global_id(0)];\n"
              "    v[get_global_id(0)] -= last;\n"
              "}\n",
    .repaired = "kernel void minus_last(global float *v)\n"
                "{\n"
                "    local float last;\n"
                "    if (get_local_id(0) == get_local_size(0) - 1)\n"
                "        last = v[get_global_id(0)];\n"
                "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                "    v[get_global_id(0)] -= last;\n"
                "}\n",
    .family = "barrier",
    .kinds = OBSERVED_CONFLICT,
    .describe = describe,
    .propose = propose_barriers,
};
