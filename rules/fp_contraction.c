/* A multiply-add that one device may round once and another twice. */
#include "rules/floating.h"

#include <string.h>

static bool product_rounds(const Flow *flow, const Instr *instr)
{
    return !instr->builtin && !is_power_of_two(flow, instr, 0) && !is_power_of_two(flow, instr, 1);
}

static bool adds_product(const Flow *flow, const Instr *instr)
{
    for (uint32_t o = 0; o < 2 && is_addition(instr) && !instr->builtin; o++)
        if (is_math(source_of(flow, instr, o), MATH_FMUL) &&
            product_rounds(flow, source_of(flow, instr, o)))
            return true;
    return false;
}

typedef struct {
    CXTranslationUnit unit;
    bool is_found;
} PragmaSearch;

static void find_pragma(CXFile file, G_GNUC_UNUSED CXSourceLocation *stack,
                        G_GNUC_UNUSED unsigned depth, CXClientData data)
{
    PragmaSearch *search = data;
    size_t size = 0;
    const char *text = clang_getFileContents(search->unit, file, &size);
    if (!text || !memmem(text, size, "FP_CONTRACT", strlen("FP_CONTRACT")))
        return;
    g_autoptr(GRegex) pragma = g_regex_new("^[^/\\n]*OPENCL\\s+FP_CONTRACT\\s+OFF",
                                           G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    search->is_found |= g_regex_match_full(pragma, text, (gssize)size, 0, 0, NULL, NULL);
}

/* Clang marks what may be contracted within an expression. GPU compilers also fuse a product from
 * an earlier statement, and nothing marks those, so any pragma is taken to cover them. */
static void check_model(const Inspection *inspection, const KernelOutcome *outcome)
{
    const Flow *flow = outcome->flow;
    const GPtrArray *operations = floating_operations(flow, inspection->arena);
    PragmaSearch pragma = {inspection->syntax->unit, false};
    if (operations->len)
        clang_getInclusions(pragma.unit, find_pragma, &pragma);
    FOR_EACH_POINTER (const Instr, instr, operations) {
        const bool may_fuse = is_math(instr, MATH_FMA)
                                  ? product_rounds(flow, instr)
                                  : !pragma.is_found && adds_product(flow, instr);
        Finding *finding = may_fuse ? inspection_add_once(inspection, instr->at, "") : NULL;
        if (!finding)
            continue;
        finding_say(finding, "this multiply-add is rounded once instead of twice");
        finding_condition(finding, "on devices that fuse it");
        /* One pragma cures a whole kernel. */
        finding_blame(finding, "kernel", flow->kernel->at, "");
        finding_note(finding, "put '#pragma OPENCL FP_CONTRACT OFF' at the top of the file, and "
                              "call fma() where one rounding is wanted");
    }
}

/* At the top of the file or, where a later pragma overrides that, of the function. The host may not
 * allow a directive in an embedded kernel. */
static void propose(G_GNUC_UNUSED const Observation *seen, const Outline *outline, Finding *finding)
{
    const char *pragma = "#pragma OPENCL FP_CONTRACT OFF", *title = "Turn contraction off";
    const AstNode *function = node_above(outline_at(outline, finding->at), NODE_FUNCTION);
    if (!function || function->file->is_embedded)
        return;
    const SourceFile *file = function->file;
    const size_t top = sources_offset(outline->sources, (Position){file->path, 1, 1});
    const char *line_end = file_matches(file, 0, file->size, "\r\n") ? "\r\n" : "\n";
    patch_edit(patch_new(finding, file, title), top, top,
               arena_printf(finding->arena, "%s%s", pragma, line_end));
    const AstNode *first = node_child(node_child(function, function->children->len - 1), 0);
    if (first && statement_has_room(first))
        patch_before(patch_new(finding, file, title), first, pragma);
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
    .check_model = check_model,
    .propose = propose,
};
