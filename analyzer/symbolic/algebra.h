/* Taking ideal terms apart. A term is fixed if it rests on nothing but arguments and sizes, and
 * otherwise varies. Fixed atoms are taken to be positive, as sizes and strides are. */
#ifndef CLVET_ALGEBRA_H
#define CLVET_ALGEBRA_H

#include "analyzer/model/launch.h"
#include "analyzer/symbolic/encode.h"

static inline bool term_is_fixed(const Term *term)
{
    return !(term->depends & (ON_IDS | ON_TRIP | ON_DATA));
}

/* algebra.c */
const Term *term_scale(Terms *terms, int64_t factor, const Term *term);
const Term *term_plus(Terms *terms, const Term *term, int64_t constant);
const Term *term_larger(Terms *terms, const Term *a, const Term *b);
const Term *term_smaller(Terms *terms, const Term *a, const Term *b);

/* The parts of a sum that rest on any of `depends`, and the atoms of a product that do. */
const Term *term_parts_with(Terms *terms, const Term *sum, Depends depends);
const Term *term_atoms_with(Terms *terms, const Term *product, Depends depends);

static inline const Term *term_varying(Terms *terms, const Term *sum)
{
    return term_parts_with(terms, sum, ON_IDS | ON_TRIP | ON_DATA);
}

/* One product divided by another; NULL if it lacks some of that one's atoms. */
const Term *term_cancel(Terms *terms, const Term *product, const Term *by);

/* The greatest common divisor of a sum's factors, without its constant. */
int64_t term_unit(const Term *sum);
int64_t common_divisor(int64_t a, int64_t b);

/* The factor of one part of a sum; 0 if it is absent. */
int64_t term_factor(const Term *sum, const Term *part);

/* The inputs in the parts of a sum whose factors have the sign of `sign`. */
Depends term_inputs_signed(const Term *sum, int sign);

/* Whether a symbol is anywhere in a term. */
bool term_has(const Term *term, const Term *symbol);

/* Adds a term and all that it is made of to a set. */
void term_gather(const Term *term, GPtrArray *all, GHashTable *seen);

/* bounds.c. A fact is a term that is at most zero. These are the facts that a truth implies. */
GPtrArray *facts_of(Encoder *encoder, const Term *truth);

/* A fixed term that `value` never passes where the facts hold; NULL if none is found. */
const Term *bound_above(Encoder *encoder, const Term *value, const GPtrArray *facts);
const Term *bound_below(Encoder *encoder, const Term *value, const GPtrArray *facts);

/* evaluate.c. A truth is 0 or 1. */
typedef struct {
    double low, high;
} Interval;

/* The work-items and trips over which a term is evaluated. */
typedef struct {
    const Launch *launch;
    uint64_t idle[3]; /* how many work-items at the end of each group are left out */
    const Term *loop; /* the trip of the loop that makes `trips` trips; the others make one */
    double trips;
} Domain;

Interval term_evaluate(const Term *term, const Domain *domain);

/* print.c: `fixed >= 0` or a fixed term, as `--assume` accepts it; NULL if it cannot be written. */
const char *term_print_condition(Encoder *encoder, const Term *slack, Arena *arena);
const char *term_print(const Encoder *encoder, const Term *term, Arena *arena);

#endif
