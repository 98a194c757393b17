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

/* At the top of the file or, where a later pragma overrides that, of the function. The host may not
 * allow a directive in an embedded kernel. */
static void propose(const Observation *seen, const Outline *outline, Finding *finding)
{
    const char *pragma = "#pragma OPENCL FP_CONTRACT OFF", *title = "Turn contraction off";
    const Node *function = node_above(outline_at(outline, seen->at), NODE_FUNCTION);
    if (!function || function->page->is_embedded)
        return;
    const Page *page = function->page;
    const size_t top = sources_offset(outline->sources, (Position){page->path, 1, 1});
    const char *line_end = page_matches(page, 0, page->size, "\r\n") ? "\r\n" : "\n";
    patch_edit(patch_new(finding, page, title), top, top,
               arena_printf(finding->arena, "%s%s", pragma, line_end));
    const Node *first = node_child(node_child(function, function->children->len - 1), 0);
    if (first && statement_has_room(first))
        patch_before(patch_new(finding, page, title), first, pragma);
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
    .propose = propose,
};
