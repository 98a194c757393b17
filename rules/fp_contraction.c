/* A multiply-add that one device may round once and another twice. */
#include "rules/rule.h"

static bool claims(const Observation *seen)
{
    return seen->kind == OBSERVED_CONTRACTION;
}

static void describe(const Observation *seen, Finding *finding)
{
    finding_say(finding, "this multiply-add is rounded once instead of twice");
    finding_condition(finding, "on devices that fuse it");
    /* One pragma cures a whole kernel. */
    finding_blame(finding, "kernel", seen->kernel->at, "");
    finding_note(finding, "put '#pragma OPENCL FP_CONTRACT OFF' at the top of the file, and call "
                          "fma() where one rounding is wanted");
}

const Rule rule_fp_contraction = {
    .name = "fp-contraction",
    .summary = "A multiply-add that devices may or may not fuse reaches a result",
    .reason = "OpenCL lets a compiler turn `a * b + c` into one fused operation, which skips the\n"
              "rounding of the product. Some devices do and some do not, so the last bits differ,\n"
              "and a later subtraction or comparison can make that difference large.\n"
              "\n"
              "`#pragma OPENCL FP_CONTRACT OFF` makes every device round twice; `fma` makes every\n"
              "device round once. A product with a power of two is exact, and is not reported.\n"
              "`clvet compare` shows whether your devices differ.\n",
    .faulty = "kernel void axpy(global float *y, global const float *x, float a)\n"
              "{\n"
              "    y[get_global_id(0)] += a * x[get_global_id(0)];\n"
              "}\n",
    .repaired = "#pragma OPENCL FP_CONTRACT OFF\n"
                "kernel void axpy(global float *y, global const float *x, float a)\n"
                "{\n"
                "    y[get_global_id(0)] += a * x[get_global_id(0)];\n"
                "}\n",
    .is_optional = true,
    .claims = claims,
    .describe = describe,
};
