/* Scalar types and their arithmetic. Every value is held in an int64_t: an integer, or the bit
 * pattern of a float, sign-extended from its width. So `true` is -1, a bit cast and a sign
 * extension change nothing, and signed and unsigned comparisons need no width. */
#ifndef CLVET_SCALAR_H
#define CLVET_SCALAR_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint8_t bits;
    bool is_float;
} Scalar;

#define SCALAR_INT(width) ((Scalar){(width), false})
#define SCALAR_FLOAT(width) ((Scalar){(width), true})

static inline uint32_t scalar_bytes(Scalar type)
{
    return (type.bits + 7U) / 8U;
}

static inline int64_t sign_extend(uint64_t value, unsigned bits)
{
    const unsigned spare = (64 - bits) & 63;
    return (int64_t)(value << spare) >> spare;
}

static inline uint64_t zero_extend(int64_t value, unsigned bits)
{
    const unsigned spare = (64 - bits) & 63;
    return (uint64_t)value << spare >> spare;
}

/* Between a float's bit pattern (16, 32 or 64 bits) and its value. */
double float_decode(int64_t pattern, unsigned bits);
int64_t float_encode(double value, unsigned bits);

#endif
