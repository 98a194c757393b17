/* Float bit patterns. Half precision is done by hand because C11 has no type for it. */
#include "analyzer/model/scalar.h"

#include <math.h>
#include <string.h>

static double half_decode(uint64_t pattern)
{
    const int exponent = (int)(pattern >> 10 & 31);
    const double fraction = (double)(pattern & 1023);
    double value = exponent ? ldexp(fraction + 1024, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31)
        value = fraction > 0 ? NAN : INFINITY;
    return pattern & 0x8000 ? -value : value;
}

static uint64_t half_encode(double value)
{
    const uint64_t sign = signbit(value) ? 0x8000 : 0;
    const double magnitude = fabs(value);
    if (isnan(value))
        return 0x7e00;
    if (magnitude >= 65520)
        return sign | 0x7c00;
    const int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    return sign |
           (((uint64_t)(exponent + 14) << 10) + (uint64_t)rint(ldexp(magnitude, 10 - exponent)));
}

double float_decode(int64_t pattern, unsigned bits)
{
    if (bits == 16)
        return half_decode((uint64_t)pattern);
    if (bits == 32) {
        const uint32_t narrow = (uint32_t)pattern;
        float value;
        memcpy(&value, &narrow, sizeof value);
        return value;
    }
    double value;
    memcpy(&value, &pattern, sizeof value);
    return value;
}

int64_t float_encode(double value, unsigned bits)
{
    if (bits == 16)
        return sign_extend(half_encode(value), 16);
    if (bits == 32) {
        const float narrow = (float)value;
        int32_t pattern;
        memcpy(&pattern, &narrow, sizeof pattern);
        return pattern;
    }
    int64_t pattern;
    memcpy(&pattern, &value, sizeof pattern);
    return pattern;
}
