/* The range of an ideal term in one launch, by interval arithmetic. */
#include "analyzer/symbolic/algebra.h"

#include <math.h>

/* Terms share their parts, so a walk without memory needs a bound. */
enum {
    MOST_VISITS = 2000
};

typedef struct {
    const Domain *domain;
    unsigned visits;
} Walk;

static Interval point(double value)
{
    return (Interval){value, value};
}

static double times(double a, double b)
{
    return a == 0 || b == 0 ? 0 : a * b;
}

static Interval product(Interval a, Interval b)
{
    const double ends[] = {times(a.low, b.low), times(a.low, b.high), times(a.high, b.low),
                           times(a.high, b.high)};
    return (Interval){fmin(fmin(ends[0], ends[1]), fmin(ends[2], ends[3])),
                      fmax(fmax(ends[0], ends[1]), fmax(ends[2], ends[3]))};
}

static Interval divide(Interval a, Interval by, bool wants_quotient)
{
    if (by.low < 1)
        return (Interval){-INFINITY, INFINITY};
    const Interval exact = product(a, (Interval){1 / by.high, 1 / by.low});
    const Interval whole = {floor(exact.low + 1e-9), floor(exact.high + 1e-9)};
    if (wants_quotient)
        return whole;
    return whole.low == whole.high && by.low == by.high
               ? (Interval){a.low - whole.low * by.low, a.high - whole.low * by.low}
               : (Interval){0, by.high - 1};
}

static Interval of_symbol(const Term *symbol, const Domain *domain)
{
    const Launch *launch = domain->launch;
    const uint32_t i = symbol->index;
    switch (symbol->meaning) {
    case MEANS_LOCAL_ID:
        return (Interval){0, (double)(launch->local_size[i] - 1 - domain->idle[i])};
    case MEANS_GROUP_ID:
        return (Interval){0, (double)launch_groups(launch, i) - 1};
    case MEANS_LOCAL_SIZE:
        return point((double)launch->local_size[i]);
    case MEANS_GROUPS:
        return point((double)launch_groups(launch, i));
    case MEANS_SUB_GROUP_SIZE:
        return point(launch->sub_group_size);
    case MEANS_INPUT:
        return point((double)launch->inputs[i]);
    case MEANS_TRIP:
        return (Interval){0, symbol == domain->loop ? domain->trips - 1 : 0};
    default:
        return (Interval){symbol->low, symbol->high};
    }
}

static Interval of_operation(const Term *term, const Interval *in)
{
    switch (term->kind) {
    case TERM_FLOOR:
    case TERM_MODULO:
        return divide(in[0], point((double)term->value), term->kind == TERM_FLOOR);
    case TERM_QUOTIENT:
    case TERM_REMAINDER:
        return divide(in[0], in[1], term->kind == TERM_QUOTIENT);
    case TERM_POWER:
        return (Interval){floor(exp2(fmin(in[0].low, 62))), floor(exp2(fmin(in[0].high, 62)))};
    case TERM_CHOICE:
        return in[0].low == in[0].high
                   ? in[in[0].low != 0 ? 1 : 2]
                   : (Interval){fmin(in[1].low, in[2].low), fmax(in[1].high, in[2].high)};
    case TERM_TRUTH:
        return point((double)term->value);
    case TERM_AT_MOST_ZERO:
        return (Interval){in[0].high <= 0, in[0].low <= 0};
    case TERM_ZERO:
        return (Interval){in[0].low == 0 && in[0].high == 0, in[0].low <= 0 && in[0].high >= 0};
    case TERM_NOT:
        return (Interval){1 - in[0].high, 1 - in[0].low};
    case TERM_AND:
        return (Interval){fmin(in[0].low, in[1].low), fmin(in[0].high, in[1].high)};
    default:
        return (Interval){term->low, term->high};
    }
}

static Interval evaluate(const Term *term, Walk *walk)
{
    if (term->kind == TERM_SYMBOL)
        return of_symbol(term, walk->domain);
    if (term->kind == TERM_APPLY || walk->visits++ > MOST_VISITS)
        return (Interval){-INFINITY, INFINITY};
    Interval total = point(term->kind == TERM_SUM ? (double)term->value : 1), in[3] = {0};
    for (uint32_t i = 0; i < term->count; i++) {
        const Interval part = in[MIN(i, 2)] = evaluate(term->parts[i], walk);
        const Interval scaled =
            product(part, term->factors ? point((double)term->factors[i]) : total);
        total =
            term->factors ? (Interval){total.low + scaled.low, total.high + scaled.high} : scaled;
    }
    return term->kind == TERM_SUM || term->kind == TERM_PRODUCT ? total : of_operation(term, in);
}

Interval term_evaluate(const Term *term, const Domain *domain)
{
    return evaluate(term, &(Walk){domain, 0});
}
