/* Local memory that nothing wrote is read, and the value matters. */
#include "rules/witness.h"

static void describe(const Observation *seen, Finding *finding)
{
    const Event *use = &seen->events[1];
    finding_say(finding, "'%s' is read where nothing has written it", seen->memory.array);
    finding_relate(finding, seen->at, "%s reads %s here", witness_actor(seen, 0, finding->arena),
                   seen->memory.element);
    finding_relate(finding, use->at,
                   op_ends_block(use->op) ? "the value decides this branch"
                   : use->writes          ? "the value reaches this write"
                                          : "the value is part of this address");
    witness_guard(seen, finding);
    finding_blame(finding, "access", seen->at, "");
    witness_blame_array(seen, finding);
    witness_attach(seen, finding);
    finding_note(finding,
                 "local memory starts with arbitrary contents; write every element that is read, "
                 "such as %s, with its data or a neutral value",
                 seen->memory.element);
}

const Rule rule_uninitialized_local = {
    .name = "uninitialized-local",
    .summary = "Local memory that nothing wrote reaches a result, an address or a branch",
    .reason = "Local memory starts with whatever the last group left in it. That is often zero\n"
              "on a first run and on CPUs, so a sum over elements that nobody wrote looks right\n"
              "until the kernel meets another device or another size.\n"
              "\n"
              "The usual cause is a test that keeps the work-items past the end of the data\n"
              "from writing their element. Let them write a neutral value.\n",
    .faulty =
        "kernel void group_sums(global const int *v, global int *sum, local int *part, int n)\n"
        "{\n"
        "    int i = get_global_id(0), me = get_local_id(0);\n"
        "    if (i < n)\n"
        "        part[me] = v[i];\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    if (me == 0) {\n"
        "        int total = 0;\n"
        "        for (int k = 0; k < get_local_size(0); k++)\n"
        "            total += part[k];\n"
        "        sum[get_group_id(0)] = total;\n"
        "    }\n"
        "}\n",
    .repaired =
        "kernel void group_sums(global const int *v, global int *sum, local int *part, int n)\n"
        "{\n"
        "    int i = get_global_id(0), me = get_local_id(0);\n"
        "    part[me] = i < n ? v[i] : 0;\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    if (me == 0) {\n"
        "        int total = 0;\n"
        "        for (int k = 0; k < get_local_size(0); k++)\n"
        "            total += part[k];\n"
        "        sum[get_group_id(0)] = total;\n"
        "    }\n"
        "}\n",
    .kinds = OBSERVED_UNDEFINED,
    .describe = describe,
};
