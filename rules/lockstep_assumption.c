/* Neighbouring work-items exchange volatile memory and trust the device to run them in step. */
#include "rules/fix/barriers.h"
#include "rules/witness.h"

enum {
    WIDEST_LOCKSTEP = 64
};

static bool claims(const Observation *seen)
{
    return seen->conflict.width <= WIDEST_LOCKSTEP && seen->events[0].is_volatile &&
           seen->events[1].is_volatile;
}

static void describe(const Observation *seen, Finding *finding)
{
    finding_say(
        finding,
        "'%s' is exchanged without a barrier, which needs %u work-items to run in lock-step",
        seen->memory.array, seen->conflict.width);
    witness_conflict(seen, finding);
    witness_blame_array(seen, finding);
    finding->weight = seen->conflict.width;
    finding_note(finding,
                 "put barrier(%s) between the steps, where the whole group reaches it; if every "
                 "target runs in lock-step, state '--lockstep %u'",
                 space_fence(seen->memory.space), seen->conflict.width);
}

const Rule rule_lockstep_assumption = {
    .name = "lockstep-assumption",
    .summary = "Up to 64 neighbouring work-items exchange `volatile` memory with no barrier",
    .reason = "Dropping the barriers from the last steps of a reduction works only on a device\n"
              "that runs that many neighbouring work-items in lock-step. OpenCL promises no\n"
              "such thing: CPUs, Intel and mobile GPUs use narrow or no lock-step, and NVIDIA\n"
              "GPUs have scheduled work-items independently since Volta. `volatile` stops the\n"
              "compiler from caching a value, but orders nothing.\n"
              "\n"
              "Put a barrier between the steps, or use sub-group functions. If the kernel only\n"
              "runs on devices with lock-step execution, state the width with `--lockstep N` or\n"
              "`// clvet: launch lockstep=N`.\n",
    .faulty = "__attribute__((reqd_work_group_size(32, 1, 1)))\n"
              "kernel void any_set(global const int *flag, global int *result)\n"
              "{\n"
              "    volatile local int seen[32];\n"
              "    int me = get_local_id(0);\n"
              "    seen[me] = flag[get_global_id(0)];\n"
              "    for (int gap = 16; gap > 0; gap /= 2)\n"
              "        if (me < gap)\n"
              "            seen[me] |= seen[me + gap];\n"
              "    if (me == 0)\n"
              "        result[get_group_id(0)] = seen[0];\n"
              "}\n",
    .repaired = "__attribute__((reqd_work_group_size(32, 1, 1)))\n"
                "kernel void any_set(global const int *flag, global int *result)\n"
                "{\n"
                "    local int seen[32];\n"
                "    int me = get_local_id(0);\n"
                "    seen[me] = flag[get_global_id(0)];\n"
                "    for (int gap = 16; gap > 0; gap /= 2) {\n"
                "        barrier(CLK_LOCAL_MEM_FENCE);\n"
                "        if (me < gap)\n"
                "            seen[me] |= seen[me + gap];\n"
                "    }\n"
                "    if (me == 0)\n"
                "        result[get_group_id(0)] = seen[0];\n"
                "}\n",
    .kinds = OBSERVED_CONFLICT,
    .claims = claims,
    .describe = describe,
    .propose = propose_barriers,
};
