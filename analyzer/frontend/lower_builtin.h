/* What the lowerings of builtins with effects share. Lowering.callee is the builtin at hand. */
#ifndef CLVET_LOWER_BUILTIN_H
#define CLVET_LOWER_BUILTIN_H

#include "analyzer/frontend/lower.h"

#include <string.h>

#define ADDRESS SCALAR_INT(64)

static inline LLVMTypeRef argument_type(LLVMValueRef call, unsigned index)
{
    return LLVMTypeOf(LLVMGetOperand(call, index));
}

static inline Reg argument_or(Lowering *lowering, LLVMValueRef call, unsigned index,
                              int64_t otherwise)
{
    return index < LLVMGetNumArgOperands(call) ? operand_reg(lowering, call, index)
                                               : constant(lowering, otherwise);
}

static inline bool name_has(const Lowering *lowering, const char *part)
{
    return strstr(lowering->callee->name, part) != NULL;
}

/* The callee's symbol, which spells the types that opaque pointers hide. */
static inline const char *mangled_name(LLVMValueRef call)
{
    return LLVMGetValueName2(LLVMGetCalledValue(call), &(size_t){0});
}

/* An image or a sampler. */
static inline bool is_handle(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind;
}

static inline Reg emit_query(Lowering *lowering, Query which, Reg operand)
{
    Instr *instr = EMIT(lowering, OP_QUERY, ADDRESS, 1, operand);
    instr->variant = which;
    return instr->results.first;
}

/* Unknown values that differ between work-items, and for different `seed`s. */
static inline const Lanes *emit_varying(Lowering *lowering, Scalar type, uint32_t count, Reg seed)
{
    Instr *instr = EMIT(lowering, OP_OPAQUE, type, count, seed);
    instr->variant = true;
    return lanes_in(lowering, instr->results);
}

/* lower_groups.c */
const Lanes *lower_group_builtin(Lowering *lowering, LLVMValueRef call);

/* lower_images.c */
const Lanes *lower_image_access(Lowering *lowering, LLVMValueRef call, bool stores);
const Lanes *lower_image_size(Lowering *lowering, LLVMValueRef call);

#endif
