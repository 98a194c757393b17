/* A floating-point sum whose terms are not always added in the same order. */
#include "rules/rule.h"

#include <string.h>

static bool claims(const Observation *seen)
{
    return seen->kind == OBSERVED_SUM_ORDER;
}

static void describe(const Observation *seen, Finding *finding)
{
    finding_say(finding, "the rounding of this sum");
    finding_condition(finding, "depends on %s", seen->text);
    finding_blame(finding, "sum", seen->at, "");
    if (strcmp(seen->text, SUM_BY_ATOMICS) == 0)
        finding_note(finding, "store partial sums and add them in a second kernel, or add "
                              "fixed-point integers atomically");
    else if (strcmp(seen->text, SUM_BY_DEVICE) == 0)
        finding_note(finding, "add the terms in local memory, in an order of your own");
    else
        finding_note(finding, "give each partial sum a constant number of terms, and fix the "
                              "group's size with __attribute__((reqd_work_group_size(X, Y, Z)))");
}

const Rule rule_fp_order = {
    .name = "fp-order",
    .summary = "A floating-point sum whose order depends on the launch or on atomics",
    .reason = "Floating-point addition rounds at each step, so `(a + b) + c` need not equal\n"
              "`a + (b + c)`. A sum made with atomics changes from run to run. One made by a tree\n"
              "as wide as the group, by a loop that strides by the launch's size, or by\n"
              "`work_group_reduce_add` changes when the host picks other sizes or another device.\n"
              "\n"
              "Make the order a property of the source: fix the sizes, and add partial sums in a\n"
              "second kernel. Integer sums have no such problem.\n",
    .faulty = "kernel void partial(global const float *v, global float *sums, int n)\n"
              "{\n"
              "    float sum = 0;\n"
              "    for (int i = get_global_id(0); i < n; i += get_global_size(0))\n"
              "        sum += v[i];\n"
              "    sums[get_global_id(0)] = sum;\n"
              "}\n",
    .repaired = "kernel void partial(global const float *v, global float *sums, int n)\n"
                "{\n"
                "    float sum = 0;\n"
                "    int first = 64 * get_global_id(0);\n"
                "    for (int i = first; i < min(first + 64, n); i++)\n"
                "        sum += v[i];\n"
                "    sums[get_global_id(0)] = sum;\n"
                "}\n",
    .is_optional = true,
    .claims = claims,
    .describe = describe,
};
