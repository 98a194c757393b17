/* Part of a kernel was not analysed. */
#include "rules/rule.h"

static void describe(const Observation *seen, Finding *finding)
{
    finding->severity = SEVERITY_WARNING;
    finding_say(finding, "kernel '%s' was not fully analysed: %s", seen->function,
                seen->gap.reason);
    finding_set_subject(finding, seen->gap.digest);
    finding_blame(finding, "gap", seen->at, seen->gap.reason);
}

const Rule rule_analysis_incomplete = {
    .name = "analysis-incomplete",
    .summary = "A budget ran out or a construct is not modelled; names the reason",
    .reason = "clvet never calls a kernel clean if it could not follow it. The message names\n"
              "the reason, such as a function with no body that receives shared memory, or a\n"
              "loop that does not end within the step budget. Other findings in the same kernel\n"
              "still hold.\n"
              "\n"
              "Supply the missing body with `-include`, or state a launch and arguments with\n"
              "which the kernel ends.\n",
    .faulty = "void clear(global int *p);\n"
              "\n"
              "kernel void reset(global int *v)\n"
              "{\n"
              "    clear(&v[get_global_id(0)]);\n"
              "}\n",
    .repaired = "void clear(global int *p)\n"
                "{\n"
                "    *p = 0;\n"
                "}\n"
                "\n"
                "kernel void reset(global int *v)\n"
                "{\n"
                "    clear(&v[get_global_id(0)]);\n"
                "}\n",
    .kinds = OBSERVED_GAP,
    .describe = describe,
};
