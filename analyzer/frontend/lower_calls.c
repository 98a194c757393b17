/* Calls: of the user's functions, of LLVM's intrinsics, and of functions that have no body. */
#include "analyzer/frontend/lower.h"

#include <string.h>

static Instr *emit_with_arguments(Lowering *lowering, LLVMValueRef call, Op op)
{
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(Reg));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        const Lanes *argument = operand_lanes(lowering, call, i);
        g_array_append_vals(arguments, argument->reg, argument->count);
    }
    LLVMTypeRef type = LLVMTypeOf(call);
    return emit(lowering, op, scalar_of(type), lane_count(type),
                (const Reg *)(void *)arguments->data, arguments->len);
}

const Lanes *lower_unknown(Lowering *lowering, LLVMValueRef call, Op op, const char *name)
{
    Instr *instr = emit_with_arguments(lowering, call, op);
    instr->name = name;
    instr->variant = instr->builtin && instr->builtin->kind == BUILTIN_VARYING;
    return lanes_in(lowering, instr->results);
}

static const Lanes *lower_defined(Lowering *lowering, LLVMValueRef call, LLVMValueRef function)
{
    if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(function) ||
        LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)))
        unsupported(lowering, "a call does not match its function's parameters");
    const uint32_t number = function_number(lowering, function);
    Instr *instr = emit_with_arguments(lowering, call, OP_CALL);
    const uint32_t index = lowering->instrs->len - 1;
    const Function *callee = &g_array_index(lowering->functions, Function, number);
    g_array_append_val(callee->calls, index);
    instr->amount = number;
    instr->name = callee->name;
    return lanes_in(lowering, instr->results);
}

/* `a * b + c` where the source allows contraction. It has no Instr.builtin, unlike mad(). */
static const Lanes *lower_multiply_add(Lowering *lowering, LLVMValueRef call)
{
    const Scalar type = scalar_of(LLVMTypeOf(call));
    const Lanes *a = operand_lanes(lowering, call, 0), *b = operand_lanes(lowering, call, 1),
                *c = operand_lanes(lowering, call, 2);
    Lanes *result = new_lanes(lowering, a->count);
    for (uint32_t l = 0; l < result->count; l++)
        result->reg[l] = emit_math(lowering, MATH_FMA, type, type, a->reg[l], b->reg[l], c->reg[l])
                             ->results.first;
    return result;
}

static const Lanes *lower_intrinsic(Lowering *lowering, LLVMValueRef call, const char *name)
{
    if (g_str_has_prefix(name, "llvm.fmuladd."))
        return lower_multiply_add(lowering, call);
    if (g_str_has_prefix(name, "llvm.expect."))
        return operand_lanes(lowering, call, 0);
    if (g_str_has_prefix(name, "llvm.mem")) {
        const Reg operands[] = {operand_reg(lowering, call, 0), operand_reg(lowering, call, 1),
                                operand_reg(lowering, call, 2)};
        emit(lowering, g_str_has_prefix(name, "llvm.memset") ? OP_FILL : OP_COPY, SCALAR_INT(8), 0,
             operands, 3);
        return NULL;
    }
    return lane_count(LLVMTypeOf(call)) ? lower_unknown(lowering, call, OP_OPAQUE, name) : NULL;
}

const Lanes *lower_call(Lowering *lowering, LLVMValueRef call)
{
    LLVMValueRef function = LLVMGetCalledValue(call);
    if (!LLVMIsAFunction(function)) {
        unsupported(lowering, LLVMIsAInlineAsm(function)
                                  ? "inline assembly is not modelled"
                                  : "a call through a pointer is not modelled");
        return NULL;
    }
    if (!LLVMIsDeclaration(function))
        return lower_defined(lowering, call, function);
    const Callee *callee = ir_callee(lowering->ir, function);
    if (LLVMGetIntrinsicID(function))
        return lower_intrinsic(lowering, call, callee->name);
    if (!callee->builtin)
        return lower_unknown(lowering, call, OP_UNKNOWN, callee->name);
    lowering->callee = callee;
    const Lanes *result = lower_builtin(lowering, call);
    lowering->callee = NULL;
    return result;
}
