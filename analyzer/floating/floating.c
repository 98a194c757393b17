/* One walk over the precise slice, which holds just the operations that reach a result. */
#include "analyzer/floating/floating.h"

#include "analyzer/model/builtins.h"
#include "analyzer/model/slice.h"

#include <math.h>
#include <string.h>

typedef struct {
    const Flow *flow;
    const Kernel *kernel;
    const Syntax *syntax;
    GPtrArray *observations;
    Arena *arena;
    GHashTable *seen;
    const char *loose_switch;
    bool divides_exactly;
    bool has_pragma, looked_for_pragma;
} Walk;

/* A vector's lanes, and a macro's operations, share one place. */
static void observe(const Walk *walk, ObservationKind kind, Position at, const char *text)
{
    if (!at.file || !g_hash_table_add(walk->seen, arena_printf(walk->arena, "%d %s:%u %s", kind,
                                                               at.file, at.line, text)))
        return;
    Observation *seen = observation_add(walk->observations, kind, at, walk->arena);
    seen->kernel = walk->kernel;
    seen->function = walk->kernel->name;
    seen->object = NONE;
    seen->text = text;
}

static bool is_math(const Instr *instr, MathOp op)
{
    return instr && instr->op == OP_MATH && instr->variant == op;
}

static bool adds(const Instr *instr)
{
    return is_math(instr, MATH_FADD) || is_math(instr, MATH_FSUB) || is_math(instr, MATH_FMA);
}

static const Instr *source_of(const Walk *walk, const Instr *instr, uint32_t operand)
{
    return kernel_definition(walk->kernel, kernel_operand(walk->kernel, instr, operand));
}

/* Scaling by a power of two is exact, so how it is rounded cannot matter. */
static bool is_power_of_two(const Walk *walk, const Instr *instr, uint32_t operand)
{
    const Register *value = &walk->kernel->registers[kernel_operand(walk->kernel, instr, operand)];
    int exponent = 0;
    return value->is_constant &&
           fabs(frexp(float_decode(value->value, instr->type.bits), &exponent)) == 0.5;
}

static bool product_rounds(const Walk *walk, const Instr *instr)
{
    return !instr->builtin && !is_power_of_two(walk, instr, 0) && !is_power_of_two(walk, instr, 1);
}

static void find_pragma(CXFile file, G_GNUC_UNUSED CXSourceLocation *stack,
                        G_GNUC_UNUSED unsigned depth, CXClientData data)
{
    Walk *walk = data;
    size_t size = 0;
    const char *text = clang_getFileContents(walk->syntax->unit, file, &size);
    if (!text || !memmem(text, size, "FP_CONTRACT", strlen("FP_CONTRACT")))
        return;
    g_autoptr(GRegex) pragma = g_regex_new("^[^/\\n]*OPENCL\\s+FP_CONTRACT\\s+OFF",
                                           G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    walk->has_pragma |= g_regex_match_full(pragma, text, (gssize)size, 0, 0, NULL, NULL);
}

/* Clang marks what may be contracted within an expression. GPU compilers also fuse a product from
 * an earlier statement, and nothing marks those, so any pragma is taken to cover them. */
static bool may_contract(Walk *walk, const Instr *instr)
{
    if (is_math(instr, MATH_FMA))
        return product_rounds(walk, instr);
    bool takes_product = false;
    for (uint32_t o = 0; o < 2 && adds(instr) && !instr->builtin; o++)
        takes_product |= is_math(source_of(walk, instr, o), MATH_FMUL) &&
                         product_rounds(walk, source_of(walk, instr, o));
    if (takes_product && !walk->looked_for_pragma)
        clang_getInclusions(walk->syntax->unit, find_pragma, walk);
    walk->looked_for_pragma |= takes_product;
    return takes_product && !walk->has_pragma;
}

static const char *inexactness(const Walk *walk, const Instr *instr)
{
    const char *name = instr->builtin ? instr->name : "";
    if (g_str_has_prefix(name, "native_") || g_str_has_prefix(name, "half_") ||
        g_str_has_prefix(name, "fast_") || strcmp(name, "mad") == 0)
        return name;
    /* Doubles always divide and take roots exactly. */
    if (instr->type.bits != 32 || walk->divides_exactly)
        return NULL;
    if (is_math(instr, MATH_FDIV) && !is_power_of_two(walk, instr, 1))
        return INEXACT_DIVISION;
    return strcmp(name, "sqrt") == 0 ? INEXACT_ROOT : NULL;
}

/* Whether an operand is a sum, either at once or through a union in private memory. */
static bool is_sum(const Walk *walk, const Instr *instr, uint32_t operand)
{
    const Instr *source = source_of(walk, instr, operand);
    for (uint32_t i = 0; source && source->op == OP_LOAD && i < walk->kernel->instr_count; i++) {
        const Instr *store = &walk->kernel->instrs[i];
        if (store->op == OP_STORE && store->operands.count > 1 && adds(source_of(walk, store, 1)) &&
            (flow_writes(walk->flow, store) & flow_reads(walk->flow, source) & ~walk->flow->shared))
            return true;
    }
    return adds(source);
}

static bool accumulates(const Walk *walk, const Instr *instr)
{
    for (uint32_t o = 0; o < instr->operands.count; o++) {
        const Instr *phi = source_of(walk, instr, o);
        for (uint32_t p = 0; phi && phi->op == OP_PHI && p < phi->operands.count; p++)
            if (source_of(walk, phi, p) == instr)
                return true;
    }
    return false;
}

static Targets loaded_from(const Walk *walk, const Instr *instr, uint32_t operand)
{
    const Instr *load = source_of(walk, instr, operand);
    return load && load->op == OP_LOAD ? flow_reads(walk->flow, load) : 0;
}

/* A tree in local memory as wide as the group, or a loop that shares the terms out by the size of
 * the launch. A loop in which every work-item adds all the terms has one order. */
static bool follows_launch(const Walk *walk, const Instr *instr)
{
    const Kernel *kernel = walk->kernel;
    const uint32_t loop = kernel->blocks[instr->block].loop;
    const Depends exit = loop == NONE ? 0 : flow_condition(walk->flow, kernel->loops[loop].header);
    if (!adds(instr) || !(exit & ON_SIZE) || (exit & ON_DATA))
        return false;
    if (loaded_from(walk, instr, 0) & loaded_from(walk, instr, 1) & walk->flow->local)
        return !kernel->required_size[0];
    return (exit & ON_IDS) && accumulates(walk, instr);
}

static const char *disorder(const Walk *walk, const Instr *instr)
{
    if (instr->op == OP_ATOMIC &&
        (instr->variant == ATOMIC_COMPARE || instr->variant == ATOMIC_EXCHANGE))
        return walk->kernel->blocks[instr->block].loop != NONE && is_sum(walk, instr, 1)
                   ? SUM_BY_ATOMICS
                   : NULL;
    if (!instr->type.is_float)
        return NULL;
    if (instr->op == OP_ATOMIC)
        return instr->variant == ATOMIC_ADD || instr->variant == ATOMIC_SUB ? SUM_BY_ATOMICS : NULL;
    if (instr->op == OP_COLLECTIVE)
        return collective_combines(instr->variant) && instr->amount == ATOMIC_ADD ? SUM_BY_DEVICE
                                                                                  : NULL;
    return follows_launch(walk, instr) ? SUM_BY_LAUNCH : NULL;
}

static void examine(Walk *walk, const Instr *instr)
{
    const char *inexact = inexactness(walk, instr), *order = disorder(walk, instr);
    if (may_contract(walk, instr))
        observe(walk, OBSERVED_CONTRACTION, instr->at, "");
    if (inexact)
        observe(walk, OBSERVED_INEXACT, instr->at, inexact);
    if (order)
        observe(walk, OBSERVED_SUM_ORDER, instr->at, order);
    if (walk->loose_switch && instr->op == OP_MATH && math_is_float_arithmetic(instr->variant))
        observe(walk, OBSERVED_INEXACT, instr->at, g_steal_pointer(&walk->loose_switch));
}

void floating_observe(const Flow *flow, const Syntax *syntax, const BuildOptions *build,
                      GPtrArray *observations, Arena *arena)
{
    const Kernel *kernel = flow->kernel;
    Walk walk = {flow,         kernel, syntax,
                 observations, arena,  .seen = arena_table(arena, g_str_hash, g_str_equal)};
    for (guint i = 0; i < build->switches->len; i++) {
        const char *name = build->switches->pdata[i];
        walk.loose_switch = build_switch_is_loose(name) ? name : walk.loose_switch;
        walk.divides_exactly |= strcmp(name, "-cl-fp32-correctly-rounded-divide-sqrt") == 0;
    }
    const Slice *slice = NULL;
    for (uint32_t i = 0; i < kernel->instr_count; i++) {
        if (!kernel->instrs[i].type.is_float && !(slice && kernel->instrs[i].op == OP_ATOMIC))
            continue;
        slice = slice ? slice : slice_kernel(flow, true, false, arena);
        if (slice->instrs[i])
            examine(&walk, &kernel->instrs[i]);
    }
}
