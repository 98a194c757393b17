/* Racing writes that all store the same value. */
#include "rules/witness.h"

static void describe(const Observation *seen, Finding *finding)
{
    finding_say(finding,
                seen->events[1].writes
                    ? "several work-items write the same value to one element of '%s'"
                    : "'%s' is rewritten with the same value while other work-items read it",
                seen->memory.array);
    witness_conflict(seen, finding);
    finding_note(finding, "let only one work-item write, or use an atomic function");
}

const Rule rule_same_value_write = {
    .name = "same-value-write",
    .summary = "Racing writes that all store the same value",
    .reason = "Several work-items store one value to one element, as when each sets a \"found\"\n"
              "flag. Every known device gives the expected result, so the rule is off by\n"
              "default. It is a data race all the same, which the OpenCL 2.0 memory model\n"
              "leaves undefined, and it can be the sign of a launch whose groups overlap by\n"
              "mistake.\n"
              "\n"
              "Let one work-item write, or use an atomic function.\n",
    .faulty = "kernel void has_negative(global const float *v, global int *found)\n"
              "{\n"
              "    if (v[get_global_id(0)] < 0)\n"
              "        *found = 1;\n"
              "}\n",
    .repaired = "kernel void has_negative(global const float *v, global int *found)\n"
                "{\n"
                "    if (v[get_global_id(0)] < 0)\n"
                "        atomic_or(found, 1);\n"
                "}\n",
    .is_optional = true,
    .kinds = OBSERVED_CONFLICT,
    .claims = observation_is_benign,
    .describe = describe,
};
