/* `a < b < c`, which compares a truth value with c. */
#include "rules/witness.h"

static bool claims(const Observation *seen)
{
    return seen->kind == OBSERVED_CHAIN;
}

static void describe(const Observation *seen, Finding *finding)
{
    const char *first = seen->operators[0], *second = seen->operators[1];
    finding_say(finding, "'a %s b %s c' compares the 0 or 1 from 'a %s b' with c", first, second,
                first);
    finding_blame(finding, "chain", seen->events[0].macro.file ? seen->events[0].macro : seen->at,
                  "");
    finding_note(finding, "write 'a %s b && b %s c'", first, second);
}

const Rule rule_chained_comparison = {
    .name = "chained-comparison",
    .summary = "`a > b >= c`",
    .reason = "C reads `a <= x < b` as `(a <= x) < b`. The first comparison gives 0 or 1, and\n"
              "that is what gets compared with `b`, so the test is nearly always true or nearly\n"
              "always false.\n"
              "\n"
              "Join two comparisons with `&&`. If the truth value is really meant, put the\n"
              "first comparison in parentheses.\n",
    .faulty = "kernel void band(global float *v, float low, float high)\n"
              "{\n"
              "    float x = v[get_global_id(0)];\n"
              "    v[get_global_id(0)] = low <= x < high ? x : 0;\n"
              "}\n",
    .repaired = "kernel void band(global float *v, float low, float high)\n"
                "{\n"
                "    float x = v[get_global_id(0)];\n"
                "    v[get_global_id(0)] = low <= x && x < high ? x : 0;\n"
                "}\n",
    .claims = claims,
    .describe = describe,
};
