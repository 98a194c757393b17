/* The precise slice holds just the operations that reach a result. */
#include "rules/floating.h"

#include "analyzer/model/slice.h"

#include <math.h>

bool is_power_of_two(const Flow *flow, const Instr *instr, uint32_t operand)
{
    const Register *value = &flow->kernel->registers[kernel_operand(flow->kernel, instr, operand)];
    int exponent = 0;
    return value->is_constant &&
           fabs(frexp(float_decode(value->value, instr->type.bits), &exponent)) == 0.5;
}

GPtrArray *floating_operations(const Flow *flow, Arena *arena)
{
    const Kernel *kernel = flow->kernel;
    GPtrArray *operations = arena_list(arena);
    const Slice *slice = NULL;
    for (uint32_t i = 0; i < kernel->instr_count; i++) {
        if (!kernel->instrs[i].type.is_float && !(slice && kernel->instrs[i].op == OP_ATOMIC))
            continue;
        slice = slice ? slice : slice_kernel(flow, true, false, arena);
        if (slice->instrs[i])
            g_ptr_array_add(operations, (void *)&kernel->instrs[i]);
    }
    return operations;
}
