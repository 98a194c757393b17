/* An `ignore` comment that hides nothing. Each is described; suppress.c picks the unused. */
#include "rules/rule.h"

static void describe(const Observation *seen, Finding *finding)
{
    static const char *const places[] = {[IGNORE_NEXT_LINE] = "on the next line",
                                         [IGNORE_OWN_LINE] = "on this line",
                                         [IGNORE_KERNEL] = "in this kernel",
                                         [IGNORE_FILE] = "in this file"};
    finding->severity = SEVERITY_WARNING;
    finding_say(finding, "there is no '%s' finding to ignore %s", seen->ignore.name,
                places[seen->ignore.scope]);
    finding_set_subject(finding, seen->ignore.name);
    finding_blame(finding, "ignore", seen->at, seen->ignore.name);
    finding_note(finding, "take '%s' out of the comment, or delete the comment", seen->ignore.name);
}

const Rule rule_unused_suppression = {
    .name = "unused-suppression",
    .summary = "An `ignore` comment that hides nothing",
    .reason = "A comment that outlives its finding would hide the next fault made in its place.\n"
              "Each name in the brackets is judged by itself. A name is left alone if its rule is\n"
              "off, if its kernel was not fully analysed, or if any variant or including file\n"
              "needs it.\n",
    .faulty = "kernel void twice(global float *v)\n"
              "{\n"
              "    // clvet: ignore[neighbor-write] the order does not matter\n"
              "    v[get_global_id(0)] *= 2.0f;\n"
              "}\n",
    .repaired = "kernel void twice(global float *v)\n"
                "{\n"
                "    v[get_global_id(0)] *= 2.0f;\n"
                "}\n",
    .kinds = OBSERVED_IGNORE,
    .describe = describe,
};
