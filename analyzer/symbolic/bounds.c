/* Bounds a term by eliminating its varying parts one at a time, as Fourier and Motzkin do: with the
 * fact `x + 1 - w <= 0`, `2 * x` is at most `2 * x - 2 * (x + 1 - w)`, which is `2 * w - 2`. A part
 * that no fact holds is replaced by the end of its own range. */
#include "analyzer/symbolic/algebra.h"

enum {
    MOST_STEPS = 200,
    NARROW_RANGE = 1 << 16
};

#define VARYING (ON_IDS | ON_TRIP | ON_DATA)

static void add_fact(GPtrArray *facts, const Term *fact)
{
    if (!g_ptr_array_find(facts, fact, NULL))
        g_ptr_array_add(facts, (void *)fact);
}

/* `x != 0` bounds an id from below, and `i != n` ends a loop that counts up to n. */
static void add_inequality(Terms *terms, GPtrArray *facts, const Term *difference)
{
    const Term *trips = term_parts_with(terms, difference, ON_TRIP);
    if (difference->low == 0 || (!term_is_number(trips) && term_as_sum(&trips).factors[0] < 0))
        add_fact(facts, term_plus(terms, term_scale(terms, -1, difference), 1));
    else if (!term_is_number(trips))
        add_fact(facts, term_plus(terms, difference, 1));
}

/* Whether a truth is `a < b` or `a <= b`. */
static bool compares(Terms *terms, const Term *truth, const Term *a, const Term *b)
{
    return truth == term_less(terms, a, b) || truth == term_at_most(terms, a, b) ||
           truth == term_not(terms, term_less(terms, b, a)) ||
           truth == term_not(terms, term_at_most(terms, b, a));
}

/* `x <= min(a, b)` is `x <= a` and `x <= b`, and so for `x >= max(a, b)`. */
static void add_bound(Encoder *encoder, GPtrArray *facts, const Term *fact)
{
    Terms *terms = encoder->terms;
    const Sum sum = term_as_sum(&fact);
    for (uint32_t i = 0; i < sum.count && facts->len < MOST_STEPS; i++) {
        const Term *choice = sum.parts[i];
        const bool is_top = sum.factors[i] > 0;
        if (choice->kind != TERM_CHOICE ||
            !compares(terms, choice->parts[0], choice->parts[1 + is_top],
                      choice->parts[2 - is_top]))
            continue;
        for (uint32_t arm = 1; arm <= 2; arm++)
            add_bound(encoder, facts,
                      term_add(terms, term_add(terms, fact, -sum.factors[i], choice),
                               sum.factors[i], choice->parts[arm]));
        return;
    }
    add_fact(facts, fact);
}

GPtrArray *facts_of(Encoder *encoder, const Term *truth)
{
    Terms *terms = encoder->terms;
    GPtrArray *facts = g_hash_table_lookup(encoder->facts, truth);
    if (facts)
        return facts;
    facts = arena_list(encoder->arena);
    g_hash_table_insert(encoder->facts, (void *)truth, facts);
    const bool holds = truth->kind != TERM_NOT;
    const Term *inner = holds ? truth : truth->parts[0];
    if (inner->kind == TERM_AND) { /* of a disjunction, what both sides imply */
        const GPtrArray *a =
            facts_of(encoder, holds ? inner->parts[0] : term_not(terms, inner->parts[0]));
        GPtrArray *b =
            facts_of(encoder, holds ? inner->parts[1] : term_not(terms, inner->parts[1]));
        for (guint i = 0; i < a->len; i++)
            if (holds || g_ptr_array_find(b, a->pdata[i], NULL))
                add_fact(facts, a->pdata[i]);
        for (guint i = 0; holds && i < b->len; i++)
            add_fact(facts, b->pdata[i]);
    } else if (inner->kind == TERM_AT_MOST_ZERO) {
        add_bound(encoder, facts,
                  holds ? inner->parts[0]
                        : term_plus(terms, term_scale(terms, -1, inner->parts[0]), 1));
    } else if (inner->kind == TERM_ZERO && holds) {
        add_fact(facts, inner->parts[0]);
        add_fact(facts, term_scale(terms, -1, inner->parts[0]));
    } else if (inner->kind == TERM_ZERO) {
        add_inequality(terms, facts, inner->parts[0]);
    }
    return facts;
}

typedef struct {
    Encoder *encoder;
    Terms *terms;
    GPtrArray *facts; /* those in use are NULL meanwhile */
    unsigned steps;
} Bounder;

static const Term *above(Bounder *bounder, const Term *value);

static const Term *end_of(Bounder *bounder, const Term *value, bool is_top)
{
    const Term *end = above(bounder, is_top ? value : term_scale(bounder->terms, -1, value));
    return is_top || !end ? end : term_scale(bounder->terms, -1, end);
}

/* Ids go last, since the ranges of the others may rest on them. */
static int64_t rank_of(const Term *part)
{
    const Sum product = term_as_product(&part);
    int64_t rank = -1;
    for (uint32_t i = 0; i < product.count; i++) {
        const Term *atom = product.parts[i];
        if (!term_is_fixed(atom))
            rank = MAX(rank, atom->meaning == MEANS_LOCAL_ID   ? 0
                             : atom->meaning == MEANS_GROUP_ID ? 1
                                                               : 2 + (int64_t)atom->id);
    }
    return rank;
}

static uint32_t highest_part(Sum sum)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < sum.count; i++)
        best = rank_of(sum.parts[i]) > rank_of(sum.parts[best]) ? i : best;
    return best;
}

static const Term *end_of_atom(Bounder *bounder, const Term *atom, bool is_top)
{
    Terms *terms = bounder->terms;
    const bool divides = atom->kind == TERM_FLOOR || atom->kind == TERM_QUOTIENT;
    const Term *inner =
        divides || atom->kind == TERM_POWER ? end_of(bounder, atom->parts[0], is_top) : NULL;
    if (inner && atom->kind == TERM_FLOOR)
        return term_divide(terms, TERM_FLOOR, inner, atom->value);
    if (inner && atom->kind == TERM_POWER)
        return term_power(terms, inner);
    const Term *divisor = inner && is_top ? end_of(bounder, atom->parts[1], false) : NULL;
    if (divisor)
        return term_quotient(terms, TERM_QUOTIENT, inner, divisor);
    if (!is_top && (atom->kind == TERM_QUOTIENT || atom->kind == TERM_REMAINDER))
        return term_number(terms, 0);
    if (is_top && atom->kind == TERM_REMAINDER)
        return term_plus(terms, atom->parts[1], -1);
    if (is_top && (atom->meaning == MEANS_LOCAL_ID || atom->meaning == MEANS_GROUP_ID))
        return term_plus(terms,
                         (atom->meaning == MEANS_LOCAL_ID ? bounder->encoder->local_size
                                                          : bounder->encoder->groups)[atom->index],
                         -1);
    const double end = is_top ? atom->high : atom->low;
    return ABS(end) < NARROW_RANGE ? term_number(terms, (int64_t)end) : NULL;
}

static const Term *above_given(Bounder *bounder, const Term *value, const Term *truth)
{
    const guint known = bounder->facts->len;
    g_ptr_array_extend(bounder->facts, facts_of(bounder->encoder, truth), NULL, NULL);
    const Term *bound = above(bounder, value);
    g_ptr_array_set_size(bounder->facts, (int)known);
    return bound;
}

static const Term *by_own_range(Bounder *bounder, const Term *value, const Term *part,
                                int64_t factor)
{
    Terms *terms = bounder->terms;
    const Sum product = term_as_product(&part);
    const Term *atom = product.parts[highest_part(product)];
    const Term *scale = term_scale(terms, factor, term_cancel(terms, part, atom)),
               *rest = term_add(terms, value, -factor, part);
    if (atom->kind == TERM_CHOICE) {
        const Term *then = above_given(
            bounder, term_add(terms, rest, 1, term_multiply(terms, scale, atom->parts[1])),
            atom->parts[0]);
        return term_larger(
            terms, then,
            above_given(bounder,
                        term_add(terms, rest, 1, term_multiply(terms, scale, atom->parts[2])),
                        term_not(terms, atom->parts[0])));
    }
    const Term *end = end_of_atom(bounder, atom, factor > 0);
    return end ? above(bounder, term_add(terms, rest, 1, term_multiply(terms, scale, end))) : NULL;
}

/* `4 * i - n <= 0` is `i - n / 4 <= 0`, which also knows that `4 * i` is a multiple of 4. */
static const Term *reduced(Terms *terms, const Term *fact)
{
    const Term *varying = term_varying(terms, fact);
    const int64_t unit = term_unit(varying);
    return unit <= 1
               ? fact
               : term_add(terms, term_divide(terms, TERM_FLOOR, varying, unit), -1,
                          term_divide(terms, TERM_FLOOR, term_add(terms, varying, -1, fact), unit));
}

/* What a fact must be multiplied by to cancel a part; NULL if there is nothing positive. */
static const Term *multiplier(Terms *terms, const Term *fact, const Term *part, int64_t factor)
{
    const Sum sum = term_as_sum(&fact);
    for (uint32_t i = 0; i < sum.count; i++) {
        const Term *scale = term_cancel(terms, part, sum.parts[i]);
        if (scale && term_is_fixed(scale) && factor / sum.factors[i] > 0 &&
            factor % sum.factors[i] == 0)
            return term_scale(terms, factor / sum.factors[i], scale);
    }
    return NULL;
}

/* What varies in `after` but did not in `before`. */
static Depends brought_in(const Term *before, const Term *after)
{
    const Sum sum = term_as_sum(&after);
    Depends depends = 0;
    for (uint32_t i = 0; i < sum.count; i++)
        if (!term_factor(before, sum.parts[i]))
            depends |= sum.parts[i]->kind == TERM_SYMBOL || sum.parts[i]->kind == TERM_PRODUCT
                           ? sum.parts[i]->depends & VARYING
                           : (term_is_fixed(sum.parts[i]) ? 0 : ON_TRIP);
    return depends;
}

/* The best bound from the facts that bring in nothing but `allowed`. */
static const Term *by_facts(Bounder *bounder, const Term *value, const Term *part, int64_t factor,
                            Depends allowed)
{
    Terms *terms = bounder->terms;
    const Term *best = NULL;
    for (guint f = 0; f < bounder->facts->len; f++) {
        const Term *stated = bounder->facts->pdata[f];
        if (!stated || !(stated->depends & part->depends & VARYING))
            continue;
        const Term *fact = reduced(terms, stated), *scale = multiplier(terms, fact, part, factor);
        const Term *rest =
            scale ? term_add(terms, value, -1, term_multiply(terms, scale, fact)) : NULL;
        if (!rest || (brought_in(value, rest) & ~allowed))
            continue;
        bounder->facts->pdata[f] = NULL;
        const Term *bound = above(bounder, rest);
        bounder->facts->pdata[f] = (void *)stated;
        const Term *least = bound && best ? term_smaller(terms, bound, best) : NULL;
        if (!best || (bound && (least == bound || (least != best && term_as_sum(&bound).count <
                                                                        term_as_sum(&best).count))))
            best = bound;
    }
    return best;
}

static const Term *above(Bounder *bounder, const Term *value)
{
    if (term_is_fixed(value))
        return value;
    if (bounder->steps++ > MOST_STEPS)
        return NULL;
    const Sum sum = term_as_sum(&value);
    const Term *part = sum.parts[highest_part(sum)];
    const int64_t factor = sum.factors[highest_part(sum)];
    const Term *bound = by_facts(bounder, value, part, factor, 0);
    bound = bound ? bound : by_facts(bounder, value, part, factor, ON_TRIP);
    bound = bound ? bound : by_own_range(bounder, value, part, factor);
    return bound ? bound : by_facts(bounder, value, part, factor, VARYING);
}

static const Term *bound(Encoder *encoder, const Term *value, const GPtrArray *facts, bool is_top)
{
    g_autoptr(GPtrArray) own = g_ptr_array_copy((GPtrArray *)facts, NULL, NULL);
    const Term *end = end_of(&(Bounder){encoder, encoder->terms, own, 0}, value, is_top);
    return end && term_is_fixed(end) ? end : NULL;
}

const Term *bound_above(Encoder *encoder, const Term *value, const GPtrArray *facts)
{
    return bound(encoder, value, facts, true);
}

const Term *bound_below(Encoder *encoder, const Term *value, const GPtrArray *facts)
{
    return bound(encoder, value, facts, false);
}
