/* Polynomials: selecting their parts and atoms, and comparing them. */
#include "analyzer/symbolic/algebra.h"

const Term *term_scale(Terms *terms, int64_t factor, const Term *term)
{
    return term_add(terms, term_number(terms, 0), factor, term);
}

const Term *term_plus(Terms *terms, const Term *term, int64_t constant)
{
    return term_add(terms, term, 1, term_number(terms, constant));
}

/* Whether a fixed term is plainly not negative. Arguments outweigh constants. */
static bool is_plainly_positive(const Term *term)
{
    const Sum sum = term_as_sum(&term);
    for (uint32_t i = 0; i < sum.count; i++)
        if (sum.factors[i] < 0)
            return false;
    return sum.count || sum.constant >= 0;
}

const Term *term_larger(Terms *terms, const Term *a, const Term *b)
{
    if (!a || !b)
        return NULL;
    if (is_plainly_positive(term_add(terms, a, -1, b)))
        return a;
    return is_plainly_positive(term_add(terms, b, -1, a))
               ? b
               : term_choice(terms, term_less(terms, a, b), b, a);
}

const Term *term_smaller(Terms *terms, const Term *a, const Term *b)
{
    const Term *larger = term_larger(terms, a, b);
    if (!larger || larger == a || larger == b)
        return !larger ? NULL : larger == a ? b : a;
    return term_choice(terms, term_less(terms, a, b), a, b);
}

const Term *term_parts_with(Terms *terms, const Term *sum, Depends depends)
{
    const Sum all = term_as_sum(&sum);
    const Term *some = term_number(terms, 0);
    for (uint32_t i = 0; i < all.count; i++)
        if (all.parts[i]->depends & depends)
            some = term_add(terms, some, all.factors[i], all.parts[i]);
    return some;
}

const Term *term_atoms_with(Terms *terms, const Term *product, Depends depends)
{
    const Sum all = term_as_product(&product);
    const Term *some = term_number(terms, 1);
    for (uint32_t i = 0; i < all.count; i++)
        if (all.parts[i]->depends & depends)
            some = term_multiply(terms, some, all.parts[i]);
    return some;
}

const Term *term_cancel(Terms *terms, const Term *product, const Term *by)
{
    if (term_is_number(by))
        return product;
    const Sum all = term_as_product(&product), taken = term_as_product(&by);
    const Term *rest = term_number(terms, 1);
    uint32_t matched = 0; /* the atoms of both are in one order */
    for (uint32_t i = 0; i < all.count; i++)
        if (matched < taken.count && all.parts[i] == taken.parts[matched])
            matched++;
        else
            rest = term_multiply(terms, rest, all.parts[i]);
    return matched == taken.count ? rest : NULL;
}

int64_t common_divisor(int64_t a, int64_t b)
{
    if (a == INT64_MIN || b == INT64_MIN)
        return 1;
    return b ? common_divisor(b, a % b) : ABS(a);
}

int64_t term_unit(const Term *sum)
{
    const Sum all = term_as_sum(&sum);
    int64_t unit = 0;
    for (uint32_t i = 0; i < all.count; i++)
        unit = common_divisor(all.factors[i], unit);
    return unit;
}

int64_t term_factor(const Term *sum, const Term *part)
{
    const Sum all = term_as_sum(&sum);
    for (uint32_t i = 0; i < all.count; i++)
        if (all.parts[i] == part)
            return all.factors[i];
    return 0;
}

Depends term_inputs_signed(const Term *sum, int sign)
{
    const Sum all = term_as_sum(&sum);
    Depends inputs = 0;
    for (uint32_t i = 0; i < all.count; i++)
        inputs |= (all.factors[i] > 0) == (sign > 0) ? all.parts[i]->depends & ON_INPUTS : 0;
    return inputs;
}

void term_gather(const Term *term, GPtrArray *all, GHashTable *seen)
{
    if (!g_hash_table_add(seen, (void *)term))
        return;
    g_ptr_array_add(all, (void *)term);
    for (uint32_t i = 0; i < term->count; i++)
        term_gather(term->parts[i], all, seen);
}

bool term_has(const Term *term, const Term *symbol)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (symbol->depends && (term->depends & symbol->depends) == symbol->depends)
        term_gather(term, all, seen);
    return g_hash_table_contains(seen, symbol);
}
