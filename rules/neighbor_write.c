/* A global element is written by one work-item and used by one of another group. */
#include "rules/witness.h"

static bool claims(const Observation *seen)
{
    return seen->conflict.traits & TRAIT_ACROSS_GROUPS;
}

static void describe(const Observation *seen, Finding *finding)
{
    const bool both_write = seen->events[1].writes;
    finding_say(finding, "'%s' is overwritten while other work-items %s it", seen->memory.array,
                both_write ? "write" : "read");
    witness_conflict(seen, finding);
    witness_blame_array(seen, finding);
    witness_blame_stores(seen, finding);
    finding->weight = both_write; /* a second buffer would still have two writers */
    if (witness_note_special_cure(seen, finding))
        return;
    if (seen->conflict.traits & TRAIT_NARROW_SCOPE)
        finding_note(
            finding,
            "an atomic with work-group scope does not reach other groups; use memory_scope_device");
    else if (both_write)
        finding_note(finding, "no barrier orders different work-groups; let only one work-item "
                              "write each element, or use atomics where they add to it");
    else if (!seen->conflict.loop.file && !seen->events[0].calls->len &&
             !seen->events[1].calls->len && seen->at.line < seen->events[1].at.line)
        finding_note(finding, "no barrier orders different work-groups; split the kernel in two if "
                              "the read needs the new value, or else write to a second buffer");
    else
        finding_note(finding, "no barrier orders different work-groups; write to a second buffer "
                              "and swap between launches");
    witness_note_single_group(seen, finding);
}

const Rule rule_neighbor_write = {
    .name = "neighbor-write",
    .summary = "A global element is written by one work-item and used by another, which can be in "
               "another group",
    .reason = "Work-items run in no fixed order. When one overwrites an element that another\n"
              "reads, the reader gets the old or the new value depending on the device, the\n"
              "driver and the launch size. A CPU runtime often runs work-items one after\n"
              "another, so the kernel gives the same wrong answer on every run there, and a\n"
              "different one on a GPU.\n"
              "\n"
              "A barrier cannot cure this, because it orders only the work-items of one group.\n"
              "Read from one buffer and write to another, and swap them between launches.\n",
    .faulty = "kernel void smooth(global float *u, int n)\n"
              "{\n"
              "    int i = get_global_id(0);\n"
              "    if (i > 0 && i < n - 1)\n"
              "        u[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;\n"
              "}\n",
    .repaired = "kernel void smooth(global const float *u, global float *next, int n)\n"
                "{\n"
                "    int i = get_global_id(0);\n"
                "    if (i > 0 && i < n - 1)\n"
                "        next[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;\n"
                "}\n",
    .family = "groups",
    .kinds = OBSERVED_CONFLICT,
    .claims = claims,
    .describe = describe,
};
