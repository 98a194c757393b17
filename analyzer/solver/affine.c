/* Tells most pairs of accesses apart by the form of their addresses. */
#include "analyzer/solver/pairs.h"

static bool share_an_interval(const SharedOp *a, const SharedOp *b)
{
    FOR_EACH (Approach, x, a->approaches)
        FOR_EACH (Approach, y, b->approaches)
            if (x->start == y->start)
                return true;
    return false;
}

static bool is_single(const Term *size)
{
    return term_is_number(size) && size->value == 1;
}

/* Whether `id` alone tells apart the work-items that share the memory, along dimension `d`. */
static bool names_item(const Encoder *encoder, Space space, unsigned d, const Term *id)
{
    return id == encoder->global_id[d] || (space == SPACE_LOCAL && id == encoder->local_id[d]);
}

/* The factor of the id in `constant + factor * id + what all share`; 0 if it has no such form. */
static int64_t id_factor(const Encoder *encoder, const SharedOp *access, unsigned d)
{
    const Sum sum = term_as_sum(&access->place[d]);
    int64_t factor = 0;
    for (uint32_t i = 0; i < sum.count; i++) {
        if (sum.parts[i]->uniformity == UNIFORM_IN_LAUNCH)
            continue;
        if (factor || !names_item(encoder, access->space, d, sum.parts[i]))
            return 0;
        factor = sum.factors[i];
    }
    return factor;
}

/* With addresses factor * id and factor * id + gap: the least distance between ids that overlaps.
 */
static uint64_t least_distance(int64_t factor, int64_t gap, int64_t a_bytes, int64_t b_bytes)
{
    const int64_t step = ABS(factor), first = floor_divide(-gap - b_bytes, step) + 1,
                  last = -floor_divide(gap - a_bytes, step) - 1;
    if (first > last || (first == 0 && last == 0))
        return UINT64_MAX;
    return first > 0 ? (uint64_t)first : last < 0 ? (uint64_t)-last : 1;
}

uint64_t pair_safe_size(const Prover *prover, const SharedOp *a, const SharedOp *b)
{
    const Encoder *encoder = prover->encoder;
    const bool is_local = a->space == SPACE_LOCAL;
    if (!(a->targets & b->targets) || !(a->writes || b->writes) || (a->is_atomic && b->is_atomic) ||
        (is_local && !share_an_interval(a, b)))
        return UINT64_MAX;
    if (!term_is_number(a->bytes) || !term_is_number(b->bytes))
        return 0;
    const Term *const *sizes = is_local ? encoder->local_size : encoder->global_size;
    for (unsigned d = 1; d < 3; d++)
        if (!is_single(sizes[d]) && (a->place[d] != b->place[d] || !id_factor(encoder, a, d)))
            return a->place[0]->high + a->bytes->high <= b->place[0]->low ||
                           b->place[0]->high + b->bytes->high <= a->place[0]->low
                       ? UINT64_MAX
                       : 0;
    if (is_single(sizes[0]))
        return UINT64_MAX;
    const Term *gap = term_add(encoder->terms, b->place[0], -1, a->place[0]);
    const int64_t factor = id_factor(encoder, a, 0);
    if (!factor || !term_is_number(gap) || ABS(gap->value) > POINTER_BIAS ||
        ABS(factor) > POINTER_BIAS)
        return 0;
    const uint64_t distance = least_distance(factor, gap->value, a->bytes->value, b->bytes->value);
    if ((double)distance >= sizes[0]->high)
        return UINT64_MAX;
    return is_local ? 0 : distance;
}
