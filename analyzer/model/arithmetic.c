/* Floats are computed in double precision and rounded to their type. Integer builtins are
 * computed in 128 bits, where nothing overflows. */
#include "analyzer/model/arithmetic.h"

#include "analyzer/model/builtins.h"

#include <math.h>

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

static Wide widen(int64_t value, unsigned bits, bool is_unsigned)
{
    return is_unsigned ? (Wide)zero_extend(value, bits) : (Wide)value;
}

static Wide saturate(Wide value, unsigned bits, bool is_unsigned)
{
    const Wide high = ((Wide)1 << (bits - !is_unsigned)) - 1;
    const Wide low = is_unsigned ? 0 : -high - 1;
    return CLAMP(value, low, high);
}

static double float_apply(const Instr *instr, double a, double b, double c)
{
    switch ((MathOp)instr->variant) {
    case MATH_FADD:
        return a + b;
    case MATH_FSUB:
        return a - b;
    case MATH_FMUL:
        return a * b;
    case MATH_FDIV:
        return a / b;
    case MATH_FMA:
        return a * b + c;
    case MATH_FCLAMP:
        return fmin(fmax(a, b), c);
    case MATH_MIX:
        return a + (b - a) * c;
    case MATH_SMOOTHSTEP: {
        const double t = fmin(fmax((c - a) / (b - a), 0), 1);
        return t * t * (3 - 2 * t);
    }
    case MATH_UNARY:
        return instr->builtin->unary(a);
    case MATH_BINARY:
        return instr->builtin->binary(a, b);
    default:
        return a;
    }
}

static Relation relate(double a, double b)
{
    if (isunordered(a, b))
        return IS_UNORDERED;
    if (a < b)
        return IS_LESS;
    return a > b ? IS_GREATER : IS_EQUAL;
}

static uint64_t reverse(uint64_t value, unsigned bits)
{
    uint64_t reversed = 0;
    for (unsigned i = 0; i < bits; i++)
        reversed = reversed << 1 | (value >> i & 1);
    return reversed;
}

static Wide bit_apply(MathOp op, uint64_t a, uint64_t b, uint64_t c, unsigned bits)
{
    switch (op) {
    case MATH_ROTATE:
        return (Wide)((UnsignedWide)a << b % bits | (UnsignedWide)a >> (bits - b % bits));
    case MATH_CLZ:
        return a ? (unsigned)__builtin_clzll(a) - (64 - bits) : bits;
    case MATH_CTZ:
        return a ? (unsigned)__builtin_ctzll(a) : bits;
    case MATH_POPCOUNT:
        return __builtin_popcountll(a);
    case MATH_UPSAMPLE:
        return (Wide)((UnsignedWide)a << bits | b);
    case MATH_REVERSE:
        return reverse(a, bits);
    case MATH_SIGNED_FIELD:
        return c ? sign_extend(a >> b % bits, (unsigned)c) : 0;
    case MATH_UNSIGNED_FIELD:
        return c ? zero_extend((int64_t)(a >> b % bits), (unsigned)c) : 0;
    default:
        return (a & ~c) | (b & c);
    }
}

static Wide wide_apply(const Instr *instr, Wide a, Wide b, Wide c)
{
    const unsigned bits = instr->from.bits;
    const bool is_unsigned = instr->flags & INSTR_UNSIGNED;
    const UnsignedWide product = (UnsignedWide)a * (UnsignedWide)b;
    switch ((MathOp)instr->variant) {
    case MATH_SATURATE_SIGNED:
        return saturate(a, instr->type.bits, false);
    case MATH_SATURATE_UNSIGNED:
        return saturate(a, instr->type.bits, true);
    case MATH_MIN:
        return MIN(a, b);
    case MATH_MAX:
        return MAX(a, b);
    case MATH_CLAMP:
        return MIN(MAX(a, b), c);
    case MATH_ABS:
        return ABS(a);
    case MATH_ABS_DIFF:
        return ABS(a - b);
    case MATH_ADD_SAT:
        return saturate(a + b, bits, is_unsigned);
    case MATH_SUB_SAT:
        return saturate(a - b, bits, is_unsigned);
    case MATH_MAD_SAT:
        return is_unsigned && product >> 64 ? -1 : saturate((Wide)product + c, bits, is_unsigned);
    case MATH_HADD:
        return (a + b) >> 1;
    case MATH_RHADD:
        return (a + b + 1) >> 1;
    case MATH_MUL_HI:
        return (Wide)(product >> bits);
    case MATH_MAD_HI:
        return (Wide)(product >> bits) + c;
    default:
        return bit_apply(instr->variant, zero_extend((int64_t)a, bits),
                         zero_extend((int64_t)b, bits), zero_extend((int64_t)c, bits), bits);
    }
}

/* The patterns of floats with one sign are in the order of their magnitudes. */
static int64_t round_to(long double exact, unsigned bits, Rounding rounding)
{
    const int64_t nearest = float_encode((double)exact, bits);
    const long double error = float_decode(nearest, bits) - exact;
    const bool outwards = rounding == (exact < 0 ? ROUND_DOWN : ROUND_UP);
    if (rounding == ROUND_TO_NEAREST || error == 0 || isnan(error) ||
        outwards == ((error > 0) == (exact > 0)))
        return nearest;
    return sign_extend((uint64_t)nearest + (outwards ? 1 : UINT64_MAX), bits);
}

int64_t math_apply(const Instr *instr, int64_t a, int64_t b, int64_t c)
{
    const unsigned from = instr->from.bits, to = instr->type.bits;
    const MathOp op = instr->variant;
    if (math_is_float_arithmetic(op) || math_is_float_to_integer(op) || op == MATH_FCOMPARE) {
        const double x = float_decode(a, from), y = float_decode(b, from);
        if (op == MATH_FRESIZE)
            return round_to(x, to, (Rounding)instr->amount);
        if (math_is_float_arithmetic(op))
            return float_encode(float_apply(instr, x, y, float_decode(c, from)), to);
        if (op == MATH_FCOMPARE)
            return relate(x, y) & instr->amount ? -1 : 0;
        const Wide whole = isnan(x) ? 0 : (Wide)fmin(fmax(x, -0x1p100), 0x1p100);
        return sign_extend((uint64_t)saturate(whole, to, op == MATH_TO_UNSIGNED), to);
    }
    const bool is_unsigned = instr->flags & INSTR_UNSIGNED;
    if (op == MATH_TO_FLOAT)
        return round_to(is_unsigned ? (long double)zero_extend(a, from) : (long double)a, to,
                        (Rounding)instr->amount);
    const Wide result = wide_apply(instr, widen(a, from, is_unsigned), widen(b, from, is_unsigned),
                                   widen(c, from, is_unsigned));
    return sign_extend((uint64_t)result, to);
}

static double float_combine(AtomicOp op, double a, double b)
{
    switch (op) {
    case ATOMIC_ADD:
        return a + b;
    case ATOMIC_SUB:
        return a - b;
    case ATOMIC_MUL:
        return a * b;
    case ATOMIC_MIN:
        return fmin(a, b);
    default:
        return fmax(a, b);
    }
}

int64_t atomic_apply(const Instr *instr, AtomicOp op, int64_t old, int64_t operand)
{
    const unsigned bits = instr->type.bits;
    if (!atomic_combines(op))
        return op == ATOMIC_LOAD ? old : operand;
    if (instr->type.is_float)
        return float_encode(float_combine(op, float_decode(old, bits), float_decode(operand, bits)),
                            bits);
    const Op less = instr->flags & INSTR_UNSIGNED ? OP_ULT : OP_SLT;
    switch (op) {
    case ATOMIC_MIN:
        return integer_apply(less, old, operand, bits) ? old : operand;
    case ATOMIC_MAX:
        return integer_apply(less, old, operand, bits) ? operand : old;
    case ATOMIC_ADD:
        return integer_apply(OP_ADD, old, operand, bits);
    case ATOMIC_SUB:
        return integer_apply(OP_SUB, old, operand, bits);
    case ATOMIC_MUL:
        return integer_apply(OP_MUL, old, operand, bits);
    case ATOMIC_AND:
        return old & operand;
    case ATOMIC_OR:
        return old | operand;
    default:
        return old ^ operand;
    }
}

int64_t atomic_identity(const Instr *instr, AtomicOp op)
{
    const unsigned bits = instr->type.bits;
    if (op == ATOMIC_MIN || op == ATOMIC_MAX) {
        const int sign = op == ATOMIC_MIN ? 1 : -1;
        if (instr->type.is_float)
            return float_encode(sign * (double)INFINITY, bits);
        return sign_extend(
            (uint64_t)saturate(sign * ((Wide)1 << 100), bits, instr->flags & INSTR_UNSIGNED), bits);
    }
    if (op == ATOMIC_MUL)
        return instr->type.is_float ? float_encode(1, bits) : 1;
    return op == ATOMIC_AND ? -1 : 0;
}
