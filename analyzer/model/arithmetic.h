/* What the model's pure operations compute. The front end folds constants with these functions,
 * and the interpreter runs them. */
#ifndef CLVET_ARITHMETIC_H
#define CLVET_ARITHMETIC_H

#include "analyzer/model/kernel.h"

typedef enum {
    /* Float operands and result. */
    MATH_FADD,
    MATH_FSUB,
    MATH_FMUL,
    MATH_FDIV,
    MATH_FMA,
    MATH_FCLAMP,
    MATH_MIX,
    MATH_SMOOTHSTEP,
    MATH_FRESIZE, /* `amount` is a Rounding, as for MATH_TO_FLOAT */
    MATH_UNARY,   /* Builtin.unary */
    MATH_BINARY,  /* Builtin.binary */
    /* Float operands. */
    MATH_FCOMPARE, /* `amount` is the set of Relations that give true */
    MATH_TO_SIGNED,
    MATH_TO_UNSIGNED,
    /* Integer operands, unsigned under INSTR_UNSIGNED. */
    MATH_TO_FLOAT,
    MATH_SATURATE_SIGNED,
    MATH_SATURATE_UNSIGNED,
    MATH_MIN,
    MATH_MAX,
    MATH_CLAMP,
    MATH_ABS,
    MATH_ABS_DIFF,
    MATH_ADD_SAT,
    MATH_SUB_SAT,
    MATH_MAD_SAT,
    MATH_HADD,
    MATH_RHADD,
    MATH_MUL_HI,
    MATH_MAD_HI,
    MATH_ROTATE,
    MATH_CLZ,
    MATH_CTZ,
    MATH_POPCOUNT,
    MATH_UPSAMPLE,
    MATH_REVERSE,
    MATH_SIGNED_FIELD, /* of a, from bit b, c bits long */
    MATH_UNSIGNED_FIELD,
    MATH_BITSELECT,
} MathOp;

static inline bool math_is_float_arithmetic(MathOp op)
{
    return op == MATH_FADD || op == MATH_FSUB || op == MATH_FMUL || op == MATH_FDIV ||
           op == MATH_FMA || op == MATH_FCLAMP || op == MATH_MIX || op == MATH_SMOOTHSTEP ||
           op == MATH_FRESIZE || op == MATH_UNARY || op == MATH_BINARY;
}

static inline bool math_is_float_to_integer(MathOp op)
{
    return op == MATH_TO_SIGNED || op == MATH_TO_UNSIGNED;
}

typedef enum {
    ROUND_TO_NEAREST,
    ROUND_TO_ZERO,
    ROUND_UP,
    ROUND_DOWN
} Rounding;

/* The same bits as LLVM's floating-point predicates. */
typedef enum {
    IS_EQUAL = 1,
    IS_GREATER = 2,
    IS_LESS = 4,
    IS_UNORDERED = 8
} Relation;

typedef enum {
    ATOMIC_LOAD,
    ATOMIC_STORE,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE,
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_MIN,
    ATOMIC_MAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_MUL,
    ATOMIC_COUNT
} AtomicOp;

/* Whether what it stores is computed from the old value and its operand. */
static inline bool atomic_combines(AtomicOp op)
{
    return op != ATOMIC_LOAD && op != ATOMIC_STORE && op != ATOMIC_EXCHANGE && op != ATOMIC_COMPARE;
}

/* An op_is_integer() operation at a width of `bits`. Dividing by zero gives 0. */
static inline int64_t integer_apply(Op op, int64_t a, int64_t b, unsigned bits)
{
    const uint64_t x = (uint64_t)a, y = (uint64_t)b;
    switch (op) {
    case OP_ADD:
        return sign_extend(x + y, bits);
    case OP_SUB:
        return sign_extend(x - y, bits);
    case OP_MUL:
        return sign_extend(x * y, bits);
    case OP_SDIV:
        return b == 0 ? 0 : sign_extend(b == -1 ? 0 - x : (uint64_t)(a / b), bits);
    case OP_UDIV:
        return b == 0 ? 0 : sign_extend(zero_extend(a, bits) / zero_extend(b, bits), bits);
    case OP_SREM:
        return b == 0 || b == -1 ? 0 : a % b;
    case OP_UREM:
        return b == 0 ? 0 : sign_extend(zero_extend(a, bits) % zero_extend(b, bits), bits);
    case OP_AND:
        return sign_extend(x & y, bits);
    case OP_OR:
        return a | b;
    case OP_XOR:
        return a ^ b;
    case OP_SHL:
        return sign_extend(x << (y & 63), bits);
    case OP_LSHR:
        return sign_extend(zero_extend(a, bits) >> (y & 63), bits);
    case OP_ASHR:
        return a >> (y & 63);
    case OP_EQ:
        return -(int64_t)(a == b);
    case OP_NE:
        return -(int64_t)(a != b);
    case OP_SLT:
        return -(int64_t)(a < b);
    case OP_SLE:
        return -(int64_t)(a <= b);
    case OP_ULT:
        return -(int64_t)(x < y);
    default:
        return -(int64_t)(x <= y);
    }
}

int64_t math_apply(const Instr *instr, int64_t a, int64_t b, int64_t c);

/* Combines an old value with an operand, for an atomic or a group's reduction. */
int64_t atomic_apply(const Instr *instr, AtomicOp op, int64_t old, int64_t operand);

/* The value that `op` leaves unchanged, where an exclusive scan starts. */
int64_t atomic_identity(const Instr *instr, AtomicOp op);

#endif
