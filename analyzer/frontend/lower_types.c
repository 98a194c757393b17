/* LLVM types, seen as lanes of scalars and as layouts. Pointers, images, samplers and events are
 * all 64-bit integers. */
#include "analyzer/frontend/lower.h"

Scalar scalar_of(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        return scalar_of(LLVMGetElementType(type));
    case LLVMIntegerTypeKind:
        return SCALAR_INT(MIN(LLVMGetIntTypeWidth(type), 64));
    case LLVMHalfTypeKind:
        return SCALAR_FLOAT(16);
    case LLVMFloatTypeKind:
        return SCALAR_FLOAT(32);
    case LLVMDoubleTypeKind:
        return SCALAR_FLOAT(64);
    default:
        return SCALAR_INT(64);
    }
}

bool is_aggregate(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ||
           LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

uint32_t member_count(LLVMTypeRef aggregate)
{
    switch (LLVMGetTypeKind(aggregate)) {
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(aggregate);
    case LLVMArrayTypeKind:
        return (uint32_t)LLVMGetArrayLength2(aggregate);
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(aggregate);
    default:
        return 0;
    }
}

LLVMTypeRef member_type(LLVMTypeRef aggregate, uint32_t index)
{
    return LLVMGetTypeKind(aggregate) == LLVMStructTypeKind
               ? LLVMStructGetTypeAtIndex(aggregate, index)
               : LLVMGetElementType(aggregate);
}

uint64_t size_of(const Lowering *lowering, LLVMTypeRef type)
{
    return LLVMTypeIsSized(type) ? LLVMABISizeOfType(lowering->ir->layout, type) : 0;
}

uint64_t member_offset(const Lowering *lowering, LLVMTypeRef aggregate, uint32_t index)
{
    if (LLVMGetTypeKind(aggregate) == LLVMStructTypeKind)
        return LLVMOffsetOfElement(lowering->ir->layout, aggregate, index);
    return index * size_of(lowering, LLVMGetElementType(aggregate));
}

uint32_t lane_count(LLVMTypeRef type)
{
    if (!is_aggregate(type))
        return LLVMGetTypeKind(type) == LLVMVoidTypeKind ? 0 : MAX(member_count(type), 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < member_count(type); i++)
        count += lane_count(member_type(type, i));
    return count;
}

const Type *model_type(const Lowering *lowering, LLVMTypeRef type)
{
    Type *made = ARENA_NEW(lowering->arena, Type, 1);
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    *made = (Type){.kind = TYPE_SCALAR,
                   .size = MAX(size_of(lowering, type), 1),
                   .scalar = scalar_of(type),
                   .count = member_count(type)};
    if (kind == LLVMStructTypeKind) {
        Field *fields = ARENA_NEW(lowering->arena, Field, made->count);
        for (uint32_t i = 0; i < made->count; i++)
            fields[i] = (Field){NULL, member_offset(lowering, type, i),
                                model_type(lowering, member_type(type, i))};
        made->kind = TYPE_STRUCT;
        made->fields = fields;
    } else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        made->kind = kind == LLVMArrayTypeKind ? TYPE_ARRAY : TYPE_VECTOR;
        made->element = model_type(lowering, LLVMGetElementType(type));
    }
    return made;
}
