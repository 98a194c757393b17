/* An operation whose result the specification leaves to the device. */
#include "rules/rule.h"

#include <string.h>

static bool claims(const Observation *seen)
{
    return seen->kind == OBSERVED_INEXACT;
}

static void describe_builtin(const char *name, Finding *finding)
{
    const char *plain = strchr(name, '_') ? strchr(name, '_') + 1 : "fma";
    finding_say(finding, "'%s' is only as accurate as the device makes it", name);
    if (strcmp(plain, "divide") == 0 || strcmp(plain, "recip") == 0)
        finding_note(finding, "use '/', and build with -cl-fp32-correctly-rounded-divide-sqrt");
    else
        finding_note(finding, "call '%s', whose error the specification bounds", plain);
}

static void describe(const Observation *seen, Finding *finding)
{
    const bool divides = strcmp(seen->text, INEXACT_DIVISION) == 0;
    if (seen->text[0] == '-') {
        finding_say(finding, "%s lets each device compute this differently", seen->text);
        finding_note(finding, "build without %s", seen->text);
    } else if (divides || strcmp(seen->text, INEXACT_ROOT) == 0) {
        finding_say(finding, "this %s may be off by %s ULPs", divides ? "division" : "square root",
                    divides ? "2.5" : "3");
        finding_note(finding, "build with -cl-fp32-correctly-rounded-divide-sqrt");
    } else {
        describe_builtin(seen->text, finding);
    }
    finding->severity = SEVERITY_WARNING;
    finding_blame(finding, "kernel", seen->kernel->at, seen->text);
}

const Rule rule_fp_inexact = {
    .name = "fp-inexact",
    .summary = "An operation that each device may approximate in its own way reaches a result",
    .reason =
        "The `native_`, `half_` and `fast_` functions and `mad` trade accuracy for speed, as do\n"
        "`-cl-fast-relaxed-math` and its relatives. Even plain `float` division and `sqrt`\n"
        "need not be correctly rounded, and on GPUs they usually are not.\n"
        "\n"
        "Call the plain function or `fma`, drop the option, or build with\n"
        "`-cl-fp32-correctly-rounded-divide-sqrt`. Functions such as `sin` and `exp` can\n"
        "still differ by a few ULPs; no option cures that, so they are not reported.\n",
    .faulty = "kernel void wave(global float *v)\n"
              "{\n"
              "    v[get_global_id(0)] = native_sin(v[get_global_id(0)]);\n"
              "}\n",
    .repaired = "kernel void wave(global float *v)\n"
                "{\n"
                "    v[get_global_id(0)] = sin(v[get_global_id(0)]);\n"
                "}\n",
    .is_optional = true,
    .claims = claims,
    .describe = describe,
};
