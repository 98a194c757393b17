/* A floating-point sum whose terms are not always added in the same order. */
#include "rules/floating.h"

/* What decides the order of a sum, and how to fix that order. */
typedef struct {
    const char *cause, *cure;
} Disorder;

static const Disorder by_atomics = {
    "the order of atomics",
    "store partial sums and add them in a second kernel, or add fixed-point integers atomically"};
static const Disorder by_device = {"how the device adds up a group",
                                   "add the terms in local memory, in an order of your own"};
static const Disorder by_launch = {
    "the size of the launch",
    "give each partial sum a constant number of terms, and fix the group's size with "
    "__attribute__((reqd_work_group_size(X, Y, Z)))"};

/* Whether an operand is a sum, either at once or through a union in private memory. */
static bool is_sum(const Flow *flow, const Instr *instr, uint32_t operand)
{
    const Instr *source = source_of(flow, instr, operand);
    for (uint32_t i = 0; source && source->op == OP_LOAD && i < flow->kernel->instr_count; i++) {
        const Instr *store = &flow->kernel->instrs[i];
        if (store->op == OP_STORE && store->operands.count > 1 &&
            is_addition(source_of(flow, store, 1)) &&
            (flow_writes(flow, store) & flow_reads(flow, source) & ~flow->shared))
            return true;
    }
    return is_addition(source);
}

static bool accumulates(const Flow *flow, const Instr *instr)
{
    for (uint32_t o = 0; o < instr->operands.count; o++) {
        const Instr *phi = source_of(flow, instr, o);
        for (uint32_t p = 0; phi && phi->op == OP_PHI && p < phi->operands.count; p++)
            if (source_of(flow, phi, p) == instr)
                return true;
    }
    return false;
}

static Targets loaded_from(const Flow *flow, const Instr *instr, uint32_t operand)
{
    const Instr *load = source_of(flow, instr, operand);
    return load && load->op == OP_LOAD ? flow_reads(flow, load) : 0;
}

/* A tree in local memory as wide as the group, or a loop that shares the terms out by the size of
 * the launch. A loop in which every work-item adds all the terms has one order. */
static bool follows_launch(const Flow *flow, const Instr *instr)
{
    const Kernel *kernel = flow->kernel;
    const uint32_t loop = kernel->blocks[instr->block].loop;
    const Depends exit = loop == NONE ? 0 : flow_condition(flow, kernel->loops[loop].header);
    if (!is_addition(instr) || !(exit & ON_SIZE) || (exit & ON_DATA))
        return false;
    if (loaded_from(flow, instr, 0) & loaded_from(flow, instr, 1) & flow->local)
        return !kernel->required_size[0];
    return (exit & ON_IDS) && accumulates(flow, instr);
}

static const Disorder *disorder_of(const Flow *flow, const Instr *instr)
{
    if (instr->op == OP_ATOMIC &&
        (instr->variant == ATOMIC_COMPARE || instr->variant == ATOMIC_EXCHANGE))
        return flow->kernel->blocks[instr->block].loop != NONE && is_sum(flow, instr, 1)
                   ? &by_atomics
                   : NULL;
    if (!instr->type.is_float)
        return NULL;
    if (instr->op == OP_ATOMIC)
        return instr->variant == ATOMIC_ADD || instr->variant == ATOMIC_SUB ? &by_atomics : NULL;
    if (instr->op == OP_COLLECTIVE)
        return collective_combines(instr->variant) && instr->amount == ATOMIC_ADD ? &by_device
                                                                                  : NULL;
    return follows_launch(flow, instr) ? &by_launch : NULL;
}

bool floating_has_unordered_sum(const Flow *flow, Arena *arena)
{
    const GPtrArray *operations = floating_operations(flow, arena);
    for (guint i = 0; i < operations->len; i++) {
        const Disorder *disorder = disorder_of(flow, operations->pdata[i]);
        if (disorder && disorder != &by_launch)
            return true;
    }
    return false;
}

static void check_model(const Inspection *inspection, const KernelOutcome *outcome)
{
    const GPtrArray *operations = floating_operations(outcome->flow, inspection->arena);
    FOR_EACH_POINTER (const Instr, instr, operations) {
        const Disorder *disorder = disorder_of(outcome->flow, instr);
        Finding *finding =
            disorder ? inspection_add_once(inspection, instr->at, disorder->cause) : NULL;
        if (!finding)
            continue;
        finding_say(finding, "the rounding of this sum");
        finding_condition(finding, "depends on %s", disorder->cause);
        finding_blame(finding, "sum", instr->at, "");
        finding_note(finding, "%s", disorder->cure);
    }
}

const Rule rule_fp_order = {
    .name = "fp-order",
    .summary = "A floating-point sum whose order depends on the launch or on atomics",
    .reason = "Floating-point addition rounds at each step, so `(a + b) + c` need not equal\n"
              "`a + (b + c)`. A sum made with atomics changes from run to run. One made by a tree\n"
              "as wide as the group, by a loop that strides by the launch's size, or by\n"
              "`work_group_reduce_add` changes when the host picks other sizes or another device.\n"
              "\n"
              "Make the order a property of the source: fix the sizes, and add partial sums in a\n"
              "second kernel. Integer sums have no such problem.\n",
    .faulty = "kernel void partial(global const float *v, global float *sums, int n)\n"
              "{\n"
              "    float sum = 0;\n"
              "    for (int i = get_global_id(0); i < n; i += get_global_size(0))\n"
              "        sum += v[i];\n"
              "    sums[get_global_id(0)] = sum;\n"
              "}\n",
    .repaired = "kernel void partial(global const float *v, global float *sums, int n)\n"
                "{\n"
                "    float sum = 0;\n"
                "    int first = 64 * get_global_id(0);\n"
                "    for (int i = first; i < min(first + 64, n); i++)\n"
                "        sum += v[i];\n"
                "    sums[get_global_id(0)] = sum;\n"
                "}\n",
    .is_optional = true,
    .check_model = check_model,
};
