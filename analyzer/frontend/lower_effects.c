/* Builtins that read ids, touch memory or synchronise. Vector loads, image accesses and pointer
 * results become plain loads and stores, so the engine knows none of them by name. */
#include "analyzer/frontend/lower.h"

#include <string.h>

#define ADDRESS SCALAR_INT(64)

static LLVMTypeRef argument_type(LLVMValueRef call, unsigned index)
{
    return LLVMTypeOf(LLVMGetOperand(call, index));
}

static Reg argument_or(Lowering *lowering, LLVMValueRef call, unsigned index, int64_t otherwise)
{
    return index < LLVMGetNumArgOperands(call) ? operand_reg(lowering, call, index)
                                               : constant(lowering, otherwise);
}

static bool name_has(const Lowering *lowering, const char *part)
{
    return strstr(lowering->callee->name, part) != NULL;
}

static Reg query(Lowering *lowering, Query which, Reg operand)
{
    Instr *instr = EMIT(lowering, OP_QUERY, ADDRESS, 1, operand);
    instr->variant = which;
    return instr->results.first;
}

static const Lanes *lower_query(Lowering *lowering, LLVMValueRef call)
{
    const Query which = lowering->callee->builtin->variant;
    Lanes *result = new_lanes(lowering, lane_count(LLVMTypeOf(call)));
    for (uint32_t l = 0; l < result->count; l++)
        result->reg[l] = query(lowering, which,
                               which == QUERY_IMAGE_SIZE ? constant(lowering, 0)
                                                         : argument_or(lowering, call, 0, 0));
    return result;
}

static Reg is_in_space(Lowering *lowering, Reg pointer, Space space)
{
    const Reg actual = query(lowering, QUERY_SPACE, pointer);
    return emit_integer(lowering, OP_EQ, 64, actual, constant(lowering, space));
}

static const Lanes *resize_floats(Lowering *lowering, const Lanes *in, Scalar from, Scalar to)
{
    Lanes *out = new_lanes(lowering, in->count);
    for (uint32_t l = 0; l < in->count; l++)
        out->reg[l] = from.bits == to.bits
                          ? in->reg[l]
                          : emit_unary(lowering, MATH_FRESIZE, to, from, in->reg[l], false);
    return out;
}

static const Lanes *lower_vector_access(Lowering *lowering, LLVMValueRef call, bool stores)
{
    LLVMTypeRef vector = stores ? argument_type(call, 0) : LLVMTypeOf(call);
    const Scalar type = scalar_of(vector),
                 stored = name_has(lowering, "_half") ? SCALAR_FLOAT(16) : type;
    const uint32_t lanes = lane_count(vector),
                   stride = lanes == 3 && name_has(lowering, "a_half") ? 4 : lanes;
    const Reg index = operand_reg(lowering, call, stores);
    const Reg pointer = emit_offset(lowering, operand_reg(lowering, call, stores + 1U), index,
                                    (int64_t)stride * scalar_bytes(stored));
    if (!stores)
        return resize_floats(lowering, emit_load(lowering, pointer, stored, lanes), stored, type);
    emit_store(lowering, pointer, stored,
               resize_floats(lowering, operand_lanes(lowering, call, 0), type, stored));
    return NULL;
}

static bool is_image(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind;
}

/* Lane k of a sub-group's block belongs at element k * (sub-group size) + (sub-group local id). */
static const Lanes *lower_block_access(Lowering *lowering, LLVMValueRef call, bool stores)
{
    if (is_image(argument_type(call, 0)))
        return lower_unknown(lowering, call, stores ? OP_UNKNOWN : OP_OPAQUE,
                             lowering->callee->name);
    LLVMTypeRef vector = stores ? argument_type(call, 1) : LLVMTypeOf(call);
    const Scalar type = scalar_of(vector);
    const Reg width = query(lowering, QUERY_MAX_SUB_GROUP_SIZE, 0),
              id = query(lowering, QUERY_SUB_GROUP_LOCAL_ID, 0);
    Reg pointer = emit_offset(lowering, operand_reg(lowering, call, 0), id, scalar_bytes(type));
    Lanes *result = new_lanes(lowering, lane_count(vector));
    for (uint32_t l = 0; l < result->count; l++) {
        if (stores)
            emit_store(lowering, pointer, type,
                       single(lowering, operand_lanes(lowering, call, 1)->reg[l]));
        else
            result->reg[l] = emit_load(lowering, pointer, type, 1)->reg[0];
        pointer = emit_offset(lowering, pointer, width, scalar_bytes(type));
    }
    return result;
}

static Reg pixel_address(Lowering *lowering, LLVMValueRef call, unsigned coordinate_index)
{
    const Lanes *coordinates = operand_lanes(lowering, call, coordinate_index);
    const Scalar type = scalar_of(argument_type(call, coordinate_index));
    Reg pointer = operand_reg(lowering, call, 0);
    for (uint32_t d = 0; d < MIN(coordinates->count, 3); d++) {
        Reg coordinate = coordinates->reg[d];
        if (type.is_float)
            coordinate =
                emit_unary(lowering, MATH_TO_SIGNED, SCALAR_INT(16), type, coordinate, false);
        pointer =
            emit_offset(lowering, pointer, coordinate, (int64_t)PIXEL_BYTES << (d * IMAGE_SHIFT));
    }
    return pointer;
}

static const Lanes *lower_image_access(Lowering *lowering, LLVMValueRef call, bool stores)
{
    const unsigned last = LLVMGetNumArgOperands(call) - 1;
    if (stores && last != 2) /* a mipmap level */
        return lower_unknown(lowering, call, OP_UNKNOWN, lowering->callee->name);
    const Reg pixel = pixel_address(lowering, call, is_image(argument_type(call, 1)) ? 2 : 1);
    if (!stores)
        return emit_load(lowering, pixel, scalar_of(LLVMTypeOf(call)),
                         lane_count(LLVMTypeOf(call)));
    emit_store(lowering, pixel, scalar_of(argument_type(call, last)),
               operand_lanes(lowering, call, last));
    return NULL;
}

static const Lanes *lower_two_results(Lowering *lowering, LLVMValueRef call)
{
    const Builtin *builtin = lowering->callee->builtin;
    const unsigned last = LLVMGetNumArgOperands(call) - 1;
    const Scalar type = scalar_of(LLVMTypeOf(call)),
                 other = builtin->variant ? SCALAR_INT(builtin->variant) : type;
    const Lanes *x = operand_lanes(lowering, call, 0), *y = operand_lanes(lowering, call, last - 1);
    Lanes *first = new_lanes(lowering, x->count), *second = new_lanes(lowering, x->count);
    for (uint32_t l = 0; l < x->count; l++) {
        first->reg[l] =
            builtin->unary
                ? emit_unary(lowering, MATH_UNARY, type, type, x->reg[l], false)
                : EMIT(lowering, OP_OPAQUE, type, 1, x->reg[l], lane(y, l))->results.first;
        second->reg[l] =
            builtin->unary && !name_has(lowering, "sincos")
                ? emit_math(lowering, MATH_FSUB, type, type, x->reg[l], first->reg[l], 0)
                      ->results.first
                : EMIT(lowering, OP_OPAQUE, other, 1, x->reg[l], lane(y, l))->results.first;
    }
    emit_store(lowering, operand_reg(lowering, call, last), other, second);
    return first;
}

/* `memory_model` is the order, the scope, and the order if nothing is written. */
static Reg atomic(Lowering *lowering, Scalar type, Reg pointer, Reg value, Reg expected,
                  const Reg *memory_model)
{
    Instr *instr = EMIT(lowering, OP_ATOMIC, type, 1, pointer, value, expected, memory_model[0],
                        memory_model[1], memory_model[2]);
    instr->variant = lowering->callee->builtin->variant;
    return instr->results.first;
}

/* The specification promises these only work-group scope, but every device gives them device scope,
 * and every kernel that counts in global memory relies on it. */
static const Lanes *lower_old_atomic(Lowering *lowering, LLVMValueRef call)
{
    const Reg relaxed[] = {constant(lowering, ORDER_RELAXED), constant(lowering, SCOPE_DEVICE),
                           constant(lowering, ORDER_RELAXED)};
    const bool compares = lowering->callee->builtin->variant == ATOMIC_COMPARE;
    const Reg step = constant(lowering, name_has(lowering, "_dec") ? -1 : 1);
    const Reg value =
        LLVMGetNumArgOperands(call) == 1 ? step : operand_reg(lowering, call, compares ? 2 : 1);
    const Reg expected = compares ? operand_reg(lowering, call, 1) : value;
    return single(lowering, atomic(lowering, scalar_of(LLVMTypeOf(call)),
                                   operand_reg(lowering, call, 0), value, expected, relaxed));
}

static const Lanes *lower_atomic(Lowering *lowering, LLVMValueRef call)
{
    const Builtin *builtin = lowering->callee->builtin;
    const bool is_flag = builtin->kind == BUILTIN_ATOMIC_FLAG,
               compares = builtin->variant == ATOMIC_COMPARE;
    const unsigned values = is_flag || builtin->variant == ATOMIC_LOAD ? 0 : 1U + compares;
    const Reg memory_model[] = {argument_or(lowering, call, values + 1, ORDER_SEQ_CST),
                                argument_or(lowering, call, values + 2 + compares, SCOPE_DEVICE),
                                argument_or(lowering, call, values + 1 + compares, ORDER_SEQ_CST)};
    const Reg pointer = operand_reg(lowering, call, 0);
    const Reg value = values ? operand_reg(lowering, call, values)
                             : constant(lowering, builtin->variant == ATOMIC_EXCHANGE);
    const Scalar type = is_flag
                            ? SCALAR_INT(32)
                            : scalar_of(values ? argument_type(call, values) : LLVMTypeOf(call));
    if (!compares) {
        const Reg old = atomic(lowering, type, pointer, value, value, memory_model);
        return single(lowering, is_flag
                                    ? emit_integer(lowering, OP_NE, 32, old, constant(lowering, 0))
                                    : old);
    }
    const Reg slot = operand_reg(lowering, call, 1),
              expected = emit_load(lowering, slot, type, 1)->reg[0];
    const Reg old = atomic(lowering, type, pointer, value, expected, memory_model);
    emit_store(lowering, slot, type, single(lowering, old));
    return single(lowering, emit_integer(lowering, OP_EQ, type.bits, old, expected));
}

static AtomicOp collective_operation(const Lowering *lowering)
{
    static const struct {
        const char *suffix;
        AtomicOp op;
    } suffixes[] = {{"_min", ATOMIC_MIN}, {"_max", ATOMIC_MAX}, {"_mul", ATOMIC_MUL},
                    {"_and", ATOMIC_AND}, {"_all", ATOMIC_AND}, {"_or", ATOMIC_OR},
                    {"_any", ATOMIC_OR},  {"_xor", ATOMIC_XOR}};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(lowering->callee->name, suffixes[i].suffix))
            return suffixes[i].op;
    return ATOMIC_ADD;
}

/* The linear id that a broadcast's one to three local ids name, or a shuffle's distance. */
static Reg collective_index(Lowering *lowering, LLVMValueRef call, unsigned first)
{
    Reg index = constant(lowering, 0);
    for (unsigned i = LLVMGetNumArgOperands(call); i-- > first;) {
        if (i + 1 < LLVMGetNumArgOperands(call))
            index = emit_integer(lowering, OP_MUL, 64, index,
                                 query(lowering, QUERY_LOCAL_SIZE, constant(lowering, i - first)));
        index = emit_integer(lowering, OP_ADD, 64, index, operand_reg(lowering, call, i));
    }
    return index;
}

static const Lanes *lower_collective(Lowering *lowering, LLVMValueRef call)
{
    const Collective which = lowering->callee->builtin->variant;
    const unsigned count = LLVMGetNumArgOperands(call);
    const bool has_other = count == 3 && (which == COLLECTIVE_UP || which == COLLECTIVE_DOWN);
    const bool is_logical = which == COLLECTIVE_VOTE || name_has(lowering, "_logical_");
    const bool non_uniform = name_has(lowering, "non_uniform") || which >= COLLECTIVE_FIRST ||
                             name_has(lowering, "shuffle");
    const Reg index = collective_index(lowering, call, 1U + has_other),
              zero = constant(lowering, 0);
    Lanes *result = new_lanes(lowering, lane_count(LLVMTypeOf(call)));
    for (uint32_t l = 0; l < result->count; l++) {
        /* Intel's shuffle_up takes (previous, current), and its shuffle_down (current, next). */
        const unsigned own = has_other && which == COLLECTIVE_UP;
        Reg value = count ? lane(operand_lanes(lowering, call, own), l) : zero;
        if (is_logical)
            value =
                emit_resize(lowering, emit_integer(lowering, OP_NE, 32, value, zero), 1, 32, true);
        const Reg other = has_other ? lane(operand_lanes(lowering, call, !own), l) : value;
        const Reg operands[] = {value, other,
                                which == COLLECTIVE_BALLOT ? constant(lowering, l) : index};
        Instr *instr = emit(lowering, OP_COLLECTIVE, scalar_of(LLVMTypeOf(call)), 1, operands, 3);
        instr->variant = which;
        instr->amount = collective_operation(lowering);
        instr->flags |= (name_has(lowering, "sub_group") ? INSTR_SUB_GROUP : 0) |
                        (non_uniform ? INSTR_NON_UNIFORM : 0);
        result->reg[l] = instr->results.first;
    }
    return result;
}

static const Lanes *lower_async_copy(Lowering *lowering, LLVMValueRef call)
{
    /* Opaque pointers leave the element type to the mangled name: "PU3AS3" and then the type. */
    size_t length = 0;
    const char *type = strstr(LLVMGetValueName2(LLVMGetCalledValue(call), &length), "PU3AS");
    uint64_t lanes = 1;
    char *end = NULL;
    type = type && type[5] ? type + 6 : "c";
    if (g_str_has_prefix(type, "Dv")) {
        lanes = g_ascii_strtoull(type + 2, &end, 10);
        type = end + 1;
    }
    const int bytes = strchr("lmd", *type)   ? 8
                      : strchr("ijf", *type) ? 4
                      : strchr("stD", *type) ? 2
                                             : 1;
    const unsigned last = LLVMGetNumArgOperands(call) - 1;
    const Reg operands[] = {operand_reg(lowering, call, 0), operand_reg(lowering, call, 1),
                            operand_reg(lowering, call, 2),
                            last == 4 ? operand_reg(lowering, call, 3) : constant(lowering, 1),
                            operand_reg(lowering, call, last)};
    Instr *instr = emit(lowering, OP_ASYNC_COPY, ADDRESS, 1, operands, 5);
    instr->amount = (int64_t)(lanes == 3 ? 4 : lanes) * bytes;
    return lanes_in(lowering, instr->results);
}

/* With a scope less than its group, a group's barrier fences only local memory for all, and the
 * rest at most within each sub-group. */
static void lower_barrier(Lowering *lowering, Reg flags, Reg scope)
{
    if (name_has(lowering, "sub_group")) {
        EMIT(lowering, OP_BARRIER, ADDRESS, 0, flags, scope)->flags = INSTR_SUB_GROUP;
        return;
    }
    const Reg sub_group = constant(lowering, SCOPE_SUB_GROUP),
              item = constant(lowering, SCOPE_WORK_ITEM);
    const Reg is_narrow =
        emit_integer(lowering, OP_OR, 1, emit_integer(lowering, OP_EQ, 32, scope, sub_group),
                     emit_integer(lowering, OP_EQ, 32, scope, item));
    const Reg for_all = is_narrow == constant(lowering, 0)
                            ? flags
                            : emit_select(lowering, SCALAR_INT(32), is_narrow,
                                          emit_integer(lowering, OP_AND, 32, flags,
                                                       constant(lowering, 1 << SPACE_LOCAL)),
                                          flags);
    EMIT(lowering, OP_BARRIER, ADDRESS, 0, for_all, scope)->flags =
        scope == sub_group || scope == item ? INSTR_NARROW : 0;
    if (scope == sub_group)
        EMIT(lowering, OP_BARRIER, ADDRESS, 0, flags, scope)->flags = INSTR_SUB_GROUP;
}

static void lower_synchronisation(Lowering *lowering, LLVMValueRef call)
{
    const Builtin *builtin = lowering->callee->builtin;
    const Reg operands[] = {argument_or(lowering, call, 0, 0),
                            argument_or(lowering, call, 1, builtin->variant),
                            argument_or(lowering, call, 2, SCOPE_WORK_GROUP)};
    if (builtin->kind == BUILTIN_FENCE)
        emit(lowering, OP_FENCE, ADDRESS, 0, operands, 3);
    else if (builtin->kind == BUILTIN_WAIT)
        emit(lowering, OP_WAIT, ADDRESS, 0, operands, 2);
    else
        lower_barrier(lowering, operands[0], operands[1]);
}

static const Lanes *lower_space_test(Lowering *lowering, LLVMValueRef call)
{
    const Builtin *builtin = lowering->callee->builtin;
    const Reg pointer = operand_reg(lowering, call, 0);
    const bool casts = builtin->kind == BUILTIN_TO_SPACE;
    const Reg inside = is_in_space(lowering, pointer, casts ? builtin->variant : SPACE_LOCAL);
    const Reg then = casts ? pointer : constant(lowering, 1 << SPACE_LOCAL);
    return single(lowering, emit_select(lowering, ADDRESS, inside, then,
                                        constant(lowering, casts ? 0 : 1 << SPACE_GLOBAL)));
}

const Lanes *lower_builtin(Lowering *lowering, LLVMValueRef call)
{
    const Callee *callee = lowering->callee;
    const BuiltinKind kind = callee->builtin->kind;
    switch (kind) {
    case BUILTIN_OPAQUE:
    case BUILTIN_VARYING:
        return lower_unknown(lowering, call, OP_OPAQUE, callee->name);
    case BUILTIN_NOTHING:
        return NULL;
    case BUILTIN_TWO_RESULTS:
        return lower_two_results(lowering, call);
    case BUILTIN_QUERY:
        return lower_query(lowering, call);
    case BUILTIN_TO_SPACE:
    case BUILTIN_GET_FENCE:
        return lower_space_test(lowering, call);
    case BUILTIN_VLOAD:
    case BUILTIN_VSTORE:
        return lower_vector_access(lowering, call, kind == BUILTIN_VSTORE);
    case BUILTIN_BLOCK_READ:
    case BUILTIN_BLOCK_WRITE:
        return lower_block_access(lowering, call, kind == BUILTIN_BLOCK_WRITE);
    case BUILTIN_READ_IMAGE:
    case BUILTIN_WRITE_IMAGE:
        return lower_image_access(lowering, call, kind == BUILTIN_WRITE_IMAGE);
    case BUILTIN_OLD_ATOMIC:
        return lower_old_atomic(lowering, call);
    case BUILTIN_ATOMIC:
    case BUILTIN_ATOMIC_FLAG:
        return lower_atomic(lowering, call);
    case BUILTIN_ATOMIC_INIT:
        emit_store(lowering, operand_reg(lowering, call, 0), scalar_of(argument_type(call, 1)),
                   operand_lanes(lowering, call, 1));
        return NULL;
    case BUILTIN_FENCE:
    case BUILTIN_BARRIER:
    case BUILTIN_WAIT:
        lower_synchronisation(lowering, call);
        return NULL;
    case BUILTIN_COLLECTIVE:
        return lower_collective(lowering, call);
    case BUILTIN_ASYNC_COPY:
        return lower_async_copy(lowering, call);
    case BUILTIN_UNMODELLED:
        unsupported(lowering, arena_printf(lowering->arena, "'%s' is not modelled",
                                           g_str_has_prefix(callee->name, "__enqueue_kernel")
                                               ? "enqueue_kernel"
                                               : callee->name));
        return NULL;
    default:
        return lower_pure_builtin(lowering, call);
    }
}
