/* No fault was found, but none was ruled out either. */
#include "rules/rule.h"

static void describe(const Observation *seen, Finding *finding)
{
    finding->severity = SEVERITY_WARNING;
    finding_say(finding, "kernel '%s' is checked but not proved: %s", seen->function,
                seen->gap.reason);
    finding_blame(finding, "proof", seen->at, seen->function);
    finding_set_subject(finding, seen->gap.digest);
    finding_add_step(finding, 1, seen->gap.other);
    finding_relate(finding, seen->gap.other, "the other side of the question");
    finding_note(finding, "no launch that was tried has a fault; state the launch or the arguments "
                          "to narrow the proof");
}

const Rule rule_unproved = {
    .name = "unproved",
    .summary = "A kernel has no known fault, but no proof; the same as `--require-proof`",
    .reason = "For gates that accept only the verdict `proved`. The finding points at the pair\n"
              "of accesses, or the barrier and branch, that the prover could not settle. It is\n"
              "not evidence of a fault.\n"
              "\n"
              "An index that comes from a buffer can never be proved, because a proof holds\n"
              "for all contents. Otherwise, a stated launch or `assume` often helps. Only its\n"
              "full name selects this rule; `ALL` does not.\n",
    .faulty = "kernel void reverse(global int *out, global const int *in, global const int *to)\n"
              "{\n"
              "    size_t i = get_global_id(0);\n"
              "    out[to[i]] = in[i];\n"
              "}\n",
    .repaired =
        "kernel void reverse(global int *out, global const int *in, global const int *from)\n"
        "{\n"
        "    size_t i = get_global_id(0);\n"
        "    out[i] = in[from[i]];\n"
        "}\n",
    .is_optional = true,
    .kinds = OBSERVED_UNPROVED,
    .describe = describe,
};
