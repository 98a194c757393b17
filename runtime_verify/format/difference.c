/* A buffer is a row of elements `stride` bytes apart, and its `lanes` are the scalars of one. */
#include "runtime_verify/format/format.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    size_t offset, bytes;
    char kind; /* 'f', 'i' or 'u' */
} Lane;

static uint64_t bits_at(const uint8_t *element, Lane lane)
{
    uint64_t bits = 0;
    memcpy(&bits, element + lane.offset, lane.bytes);
    return bits;
}

static double real_of(uint64_t bits, size_t bytes)
{
    const union {
        uint64_t bits;
        double wide;
        float single;
    } value = {bits};
    if (bytes > 2)
        return bytes == 8 ? value.wide : value.single;
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits & 0x8000 ? -size : size;
}

/* Reordering a sum of a million terms stays within these bounds; a lost or stale value does not. */
static bool reals_differ(double a, double b, size_t bytes, bool exact)
{
    if (isnan(a) || isnan(b))
        return !isnan(a) || !isnan(b);
    if (exact || isinf(a) || isinf(b))
        return a != b;
    return fabs(a - b) > fmax(fmax(fabs(a), fabs(b)), 0x1p-6) * (bytes == 2 ? 0x1p-4 : 0x1p-10);
}

static uint64_t ulps_between(uint64_t a, uint64_t b, size_t bytes)
{
    const uint64_t sign = UINT64_C(1) << (8 * bytes - 1), x = a & ~sign, y = b & ~sign;
    if ((a ^ b) & sign)
        return x + y;
    return x > y ? x - y : y - x;
}

static json_t *value_text(uint64_t bits, Lane lane)
{
    const size_t spare = 64 - 8 * lane.bytes;
    if (lane.kind == 'f')
        return json_sprintf("%.*g", lane.bytes == 8 ? 17 : 9, real_of(bits, lane.bytes));
    return lane.kind == 'u' ? json_sprintf("%" PRIu64, bits)
                            : json_sprintf("%" PRId64, (int64_t)(bits << spare) >> spare);
}

json_t *difference_find(const json_t *argument, const uint8_t *a, const uint8_t *b, size_t from,
                        size_t to, bool exact)
{
    const size_t stride = (size_t)field_number(argument, "stride");
    const json_t *lanes = json_object_get(argument, "lanes");
    json_t *found = NULL;
    uint64_t count = 0, ulps = 0;
    for (size_t at = stride ? from / stride * stride : to; at < to; at += stride) {
        if (memcmp(a + at, b + at, to - at < stride ? to - at : stride) == 0)
            continue;
        bool differs = false;
        for (size_t l = 0; l < json_array_size(lanes); l++) {
            const json_t *about = json_array_get(lanes, l);
            const Lane lane = {(size_t)field_number(about, "offset"),
                               (size_t)field_number(about, "bytes"), *field_text(about, "kind")};
            if (!lane.bytes || lane.bytes > 8 || lane.offset >= to - at ||
                at + lane.offset + lane.bytes <= from || at + lane.offset + lane.bytes > to)
                continue;
            const uint64_t x = bits_at(a + at, lane), y = bits_at(b + at, lane);
            if (x == y ||
                (lane.kind == 'f' &&
                 !reals_differ(real_of(x, lane.bytes), real_of(y, lane.bytes), lane.bytes, exact)))
                continue;
            differs = true;
            if (lane.kind == 'f' && ulps_between(x, y, lane.bytes) > ulps)
                ulps = ulps_between(x, y, lane.bytes);
            if (!found)
                found = json_pack("{so s[oo]}", "element",
                                  json_sprintf("%s[%zu]%s", field_text(argument, "name"),
                                               at / stride, field_text(about, "name")),
                                  "values", value_text(x, lane), value_text(y, lane));
        }
        count += differs;
    }
    if (found)
        json_object_update_new(found, json_pack("{sI sI}", "count", (json_int_t)count, "ulps",
                                                (json_int_t)(ulps > INT64_MAX ? INT64_MAX : ulps)));
    return found;
}
