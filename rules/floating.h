/* What the floating-point rules share. */
#ifndef CLVET_FLOATING_H
#define CLVET_FLOATING_H

#include "analyzer/model/builtins.h"
#include "rules/rule.h"

/* The Instrs on floats whose values reach shared memory, an address or a branch around either, and
 * such atomics as follow the first of them, since those may store a float as an integer. */
GPtrArray *floating_operations(const Flow *flow, Arena *arena);

/* fp_order.c: whether atomics or the device decide the order of one of the kernel's sums. */
bool floating_has_unordered_sum(const Flow *flow, Arena *arena);

/* Scaling by a power of two is exact, so how it is rounded cannot matter. */
bool is_power_of_two(const Flow *flow, const Instr *instr, uint32_t operand);

static inline bool is_math(const Instr *instr, MathOp op)
{
    return instr && instr->op == OP_MATH && instr->variant == op;
}

static inline bool is_addition(const Instr *instr)
{
    return is_math(instr, MATH_FADD) || is_math(instr, MATH_FSUB) || is_math(instr, MATH_FMA);
}

static inline const Instr *source_of(const Flow *flow, const Instr *instr, uint32_t operand)
{
    return kernel_definition(flow->kernel, kernel_operand(flow->kernel, instr, operand));
}

#endif
