/* Guesses what each input is for from the sliced instructions that use it. The guesses order the
 * values that are tried, and say which launches are plausible. */
#include "analyzer/search/plan.h"

#include "analyzer/model/arithmetic.h"
#include "analyzer/model/builtins.h"

enum {
    MOST_CONSTANTS = 12
};

typedef struct {
    unsigned roles;
    Basis bound;
    double scale, step;
    bool has_constant;
    double constant;
} Clue;

static void apply(const Planner *planner, Depends depends, Clue clue)
{
    const Kernel *kernel = planner->flow->kernel;
    for (uint32_t i = 0; (depends & ON_INPUTS) && i < kernel->input_count; i++) {
        Usage *usage = &planner->usages[i];
        if (!(depends & flow_input(i)))
            continue;
        if ((clue.roles & ROLE_BOUND) &&
            (!(usage->roles & ROLE_BOUND) || (usage->bound <= OF_GROUP && clue.bound > OF_GROUP)))
            usage->bound = clue.bound;
        usage->roles |= clue.roles;
        usage->step = MAX(usage->step, clue.step);
        if ((depends & ON_INPUTS) == flow_input(i))
            usage->scale = MAX(usage->scale, clue.scale);
        bool is_new = clue.has_constant && usage->constants->len < MOST_CONSTANTS;
        FOR_EACH (double, known, usage->constants)
            is_new &= *known != clue.constant;
        if (is_new)
            g_array_append_val(usage->constants, clue.constant);
    }
}

static Basis extent_of(Depends ids)
{
    const unsigned axes = ids / ON_X & 7, axis = (unsigned)g_bit_nth_lsf(axes | 8, -1);
    if (__builtin_popcount(axes) != 1)
        return ids & ON_GROUP ? OF_ALL : OF_GROUP;
    return (ids & ON_GROUP ? OF_GLOBAL_X : OF_LOCAL_X) + axis;
}

/* If `reg` counts a loop's trips: its step where that is constant, else 1. Otherwise 0. */
static double loop_step(const Kernel *kernel, Reg reg)
{
    const Instr *phi = kernel_definition(kernel, reg);
    if (phi && (phi->op == OP_AND || phi->op == OP_ADD))
        phi = kernel_definition(kernel, kernel_operand(kernel, phi, 0));
    const uint32_t loop = phi && phi->op == OP_PHI ? kernel->blocks[phi->block].loop : NONE;
    if (loop == NONE || kernel->loops[loop].header != phi->block)
        return 0;
    const Instr *next =
        kernel_definition(kernel, kernel_operand(kernel, phi, phi->operands.count - 1));
    const Register *step =
        next && next->op == OP_ADD ? &kernel->registers[kernel_operand(kernel, next, 1)] : NULL;
    return step && step->is_constant ? (double)CLAMP(step->value, 1, 256) : 1;
}

/* The instruction that makes a value, whatever its width; NULL for an argument or a constant. */
static const Instr *source_of(const Kernel *kernel, Reg reg)
{
    const Instr *source = kernel_definition(kernel, reg);
    return source && source->op == OP_AND && source->variant == AND_RESIZES
               ? source_of(kernel, kernel_operand(kernel, source, 0))
               : source;
}

/* Whether a comparison is of the global id with an argument, or with one less a constant. */
static bool limits_global_id(const Kernel *kernel, const Instr *instr, uint32_t id_side)
{
    const Instr *id = source_of(kernel, kernel_operand(kernel, instr, id_side)),
                *limit = source_of(kernel, kernel_operand(kernel, instr, !id_side));
    if (limit && limit->op == OP_SUB &&
        kernel->registers[kernel_operand(kernel, limit, 1)].is_constant)
        limit = source_of(kernel, kernel_operand(kernel, limit, 0));
    return !limit && id && id->op == OP_QUERY && id->variant == QUERY_GLOBAL_ID;
}

static Clue clue_from_comparison(const Flow *flow, const Instr *instr, uint32_t other_side)
{
    const Reg reg = kernel_operand(flow->kernel, instr, other_side);
    const Register *other = &flow->kernel->registers[reg];
    const Depends depends = flow->registers[reg].depends;
    Clue clue = {.step = loop_step(flow->kernel, reg),
                 .bound = extent_of(depends),
                 .has_constant = other->is_constant};
    clue.constant =
        instr->op == OP_MATH ? float_decode(other->value, instr->from.bits) : (double)other->value;
    clue.roles = (clue.step > 0 ? ROLE_TRIPS : 0) | (depends & ON_IDS ? ROLE_BOUND : 0) |
                 (depends & ON_DATA ? ROLE_THRESHOLD : 0) | (other->is_constant ? ROLE_SWITCH : 0);
    if (depends & ON_IDS)
        clue.step = 0;
    if (instr->op <= OP_ULE && limits_global_id(flow->kernel, instr, other_side))
        clue.roles |= ROLE_EXTENT;
    if (instr->op == OP_EQ ||
        instr->op == OP_NE) /* it picks one id or value out, and bounds nothing */
        clue.roles = clue.roles & ROLE_TRIPS ? clue.roles : ROLE_SWITCH;
    return clue;
}

/* Whether an operand is made from one input and nothing else. */
static bool is_argument(const Flow *flow, const Instr *instr, uint32_t side)
{
    const Depends depends = flow_operand(flow, instr, side).depends & ~(Depends)ON_TRIP;
    const Instr *source =
        kernel_definition(flow->kernel, kernel_operand(flow->kernel, instr, side));
    return (depends & ON_INPUTS) && __builtin_popcountll(depends) == 1 &&
           !(source && source->op == OP_PHI);
}

static void read_operand(const Planner *planner, const Instr *instr, uint32_t side)
{
    const Flow *flow = planner->flow;
    const Depends depends = flow_operand(flow, instr, side).depends;
    const Register *other = &flow->kernel->registers[kernel_operand(flow->kernel, instr, !side)];
    const bool divides = instr->op >= OP_SDIV && instr->op <= OP_UREM,
               shifts = instr->op >= OP_SHL && instr->op <= OP_ASHR;
    if (depends & (ON_IDS | ON_VARYING))
        return;
    if (instr->op == OP_MUL && !other->is_constant && !is_argument(flow, instr, !side))
        apply(planner, depends, (Clue){.roles = ROLE_STRIDE});
    else if (instr->op == OP_SUB && side == 1 && is_argument(flow, instr, 0) &&
             is_argument(flow, instr, 1))
        apply(planner, depends, (Clue){.roles = ROLE_MARGIN});
    else if (instr->op == OP_XOR && limits_global_id(flow->kernel, instr, !side))
        apply(planner, depends, (Clue){.roles = ROLE_PARTNER});
    else if (shifts && instr->op != OP_SHL && side == 0 &&
             (flow_operand(flow, instr, 1).depends & ON_IDS))
        apply(planner, depends, (Clue){.roles = ROLE_BITS});
    else if ((divides || shifts) && side == 1)
        apply(planner, depends, (Clue){.roles = divides ? ROLE_DIVISOR : ROLE_SHIFT});
    else if ((instr->op == OP_SDIV || instr->op == OP_UDIV) && other->is_constant)
        apply(planner, depends, (Clue){.scale = (double)MIN(other->value, 1024)});
    else if ((instr->op == OP_ASHR || instr->op == OP_LSHR) && other->is_constant)
        apply(planner, depends, (Clue){.scale = (double)(1 << CLAMP(other->value, 0, 8))});
    else if (instr->op >= OP_EQ)
        apply(planner, depends, clue_from_comparison(flow, instr, !side));
}

static void read_instr(const Planner *planner, const Instr *instr)
{
    const Flow *flow = planner->flow;
    const bool compares =
        instr->op == OP_MATH && (instr->variant == MATH_FCOMPARE || instr->variant == MATH_MIN);
    for (uint32_t side = 0; side < 2 && (instr->op <= OP_ULE || compares); side++)
        read_operand(planner, instr, side);
    for (uint32_t i = 1; instr->op == OP_SWITCH && i < instr->operands.count; i++)
        apply(planner, flow_operand(flow, instr, 0).depends, clue_from_comparison(flow, instr, i));
}

static void read_contents(const Planner *planner, const Instr *instr)
{
    const Flow *flow = planner->flow;
    const Kernel *kernel = flow->kernel;
    const Targets reads = flow_reads(flow, instr);
    const bool varies =
        reads && (flow_operand(flow, instr, instr->op != OP_LOAD).depends & (ON_IDS | ON_VARYING));
    for (const Param *param = kernel->params; reads && param < kernel->params + kernel->param_count;
         param++)
        if (param->kind != PARAM_VALUE && param->object != NONE &&
            (flow->object_bits[param->object] & reads))
            planner->usages[param->inputs.first].roles |= instr->op == OP_ATOMIC ? ROLE_COUNTER
                                                          : varies               ? ROLE_VARIES
                                                                                 : 0;
}

void planner_find_usages(Planner *planner)
{
    const Kernel *kernel = planner->flow->kernel;
    planner->usages = ARENA_NEW(planner->arena, Usage, kernel->input_count);
    for (uint32_t i = 0; i < kernel->input_count; i++)
        planner->usages[i] = (Usage){
            .scale = 1, .step = 1, .constants = arena_array(planner->arena, sizeof(double))};
    for (uint32_t i = 0; i < kernel->instr_count; i++) {
        read_contents(planner, &kernel->instrs[i]);
        if (planner->slice->instrs[i])
            read_instr(planner, &kernel->instrs[i]);
    }
}
