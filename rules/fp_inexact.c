/* An operation whose result the specification leaves to the device. */
#include "rules/floating.h"

#include <string.h>

/* "division", "sqrt", or the name of an approximate builtin; NULL if the operation is exact. */
static const char *inexactness(const Flow *flow, const Instr *instr, bool divides_exactly)
{
    const char *name = instr->builtin ? instr->name : "";
    if (g_str_has_prefix(name, "native_") || g_str_has_prefix(name, "half_") ||
        g_str_has_prefix(name, "fast_") || strcmp(name, "mad") == 0)
        return name;
    /* Doubles always divide and take roots exactly. */
    if (instr->type.bits != 32 || divides_exactly)
        return NULL;
    if (is_math(instr, MATH_FDIV) && !is_power_of_two(flow, instr, 1))
        return "division";
    return strcmp(name, "sqrt") == 0 ? name : NULL;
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

/* `what` is from inexactness(), or is a build switch. */
static void report(const Inspection *inspection, const Kernel *kernel, Position at,
                   const char *what)
{
    Finding *finding = what ? inspection_add_once(inspection, at, what) : NULL;
    if (!finding)
        return;
    const bool divides = strcmp(what, "division") == 0;
    if (what[0] == '-') {
        finding_say(finding, "%s lets each device compute this differently", what);
        finding_note(finding, "build without %s", what);
    } else if (divides || strcmp(what, "sqrt") == 0) {
        finding_say(finding, "this %s may be off by %s ULPs", divides ? "division" : "square root",
                    divides ? "2.5" : "3");
        finding_note(finding, "build with -cl-fp32-correctly-rounded-divide-sqrt");
    } else {
        describe_builtin(what, finding);
    }
    finding->severity = SEVERITY_WARNING;
    finding_set_subject(finding, what);
    finding_blame(finding, "kernel", kernel->at, what);
}

static void check_model(const Inspection *inspection, const KernelOutcome *outcome)
{
    const GPtrArray *switches = inspection->request->build->switches;
    const char *loose_switch = NULL;
    bool divides_exactly = false;
    FOR_EACH_POINTER (const char, name, switches) {
        loose_switch = build_switch_is_loose(name) ? name : loose_switch;
        divides_exactly |= strcmp(name, "-cl-fp32-correctly-rounded-divide-sqrt") == 0;
    }
    const GPtrArray *operations = floating_operations(outcome->flow, inspection->arena);
    FOR_EACH_POINTER (const Instr, instr, operations) {
        report(inspection, outcome->kernel, instr->at,
               inexactness(outcome->flow, instr, divides_exactly));
        /* A switch is reported once, at the first arithmetic. */
        if (instr->op == OP_MATH && math_is_float_arithmetic(instr->variant))
            report(inspection, outcome->kernel, instr->at, g_steal_pointer(&loose_switch));
    }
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
    .check_model = check_model,
};
