/* Translates terms for Z3, and asks it. One solver is reused with push and pop. */
#include "analyzer/solver/question.h"

#include <math.h>
#include <z3.h>

/* What one question may use of the budget, and what merely asking costs. */
enum {
    QUESTION_LIMIT = 400 * 1000,
    ASKING_COST = 2000
};

typedef struct {
    const Term *stride;
    Z3_ast count, step, value; /* value = count * step */
} Multiple;

struct Oracle {
    Terms *terms;
    Z3_context z3;
    Z3_solver solver;
    Z3_sort integer;
    Z3_model model;
    GHashTable *known[2]; /* Term to Z3_ast, within this question */
    GArray *multiples;
    unsigned budget, spent_before;
};

static void destroy(void *data)
{
    const Oracle *oracle = data;
    if (oracle->model)
        Z3_model_dec_ref(oracle->z3, oracle->model);
    if (oracle->z3) {
        Z3_solver_dec_ref(oracle->z3, oracle->solver);
        Z3_del_context(oracle->z3);
    }
}

Oracle *oracle_new(Terms *terms, unsigned budget, Arena *arena)
{
    const Oracle oracle = {
        .terms = terms,
        .budget = budget,
        .multiples = arena_array(arena, sizeof(Multiple)),
        .known = {arena_table(arena, NULL, NULL), arena_table(arena, NULL, NULL)}};
    return arena_adopt(arena, arena_copy(arena, &oracle, 1, sizeof oracle), destroy);
}

bool oracle_has_budget(const Oracle *oracle)
{
    return oracle->budget;
}

/* Most kernels ask nothing, so Z3 starts with the first question. */
static void start(Oracle *oracle)
{
    Z3_config config = Z3_mk_config();
    Z3_context z3 = oracle->z3 = Z3_mk_context(config);
    Z3_del_config(config);
    Z3_set_error_handler(z3, NULL);
    oracle->integer = Z3_mk_int_sort(z3);
    oracle->solver = Z3_mk_simple_solver(z3);
    Z3_solver_inc_ref(z3, oracle->solver);
    Z3_params params = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, params);
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "rlimit"), QUESTION_LIMIT);
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "arith.solver"), 2);
    Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "ctrl_c"), false);
    Z3_solver_set_params(z3, oracle->solver, params);
    Z3_params_dec_ref(z3, params);
}

void question_begin(Oracle *oracle)
{
    if (oracle->z3)
        Z3_solver_pop(oracle->z3, oracle->solver, 1);
    else
        start(oracle);
    Z3_solver_push(oracle->z3, oracle->solver);
    g_hash_table_remove_all(oracle->known[0]);
    g_hash_table_remove_all(oracle->known[1]);
    g_array_set_size(oracle->multiples, 0);
}

static Z3_ast number(const Oracle *oracle, int64_t value)
{
    return Z3_mk_int64(oracle->z3, value, oracle->integer);
}

static Z3_ast plus(const Oracle *oracle, Z3_ast a, Z3_ast b)
{
    return Z3_mk_add(oracle->z3, 2, (Z3_ast[]){a, b});
}

static Z3_ast both(const Oracle *oracle, Z3_ast a, Z3_ast b)
{
    return Z3_mk_and(oracle->z3, 2, (Z3_ast[]){a, b});
}

static void state(const Oracle *oracle, Z3_ast premise, Z3_ast truth)
{
    Z3_solver_assert(oracle->z3, oracle->solver,
                     premise ? Z3_mk_implies(oracle->z3, premise, truth) : truth);
}

static Z3_ast apply(const Oracle *oracle, char kind, int64_t id, unsigned count,
                    const Z3_ast *arguments)
{
    char name[32];
    g_snprintf(name, sizeof name, "%c%" G_GINT64_FORMAT, kind, id);
    const Z3_sort sorts[] = {oracle->integer, oracle->integer};
    return Z3_mk_app(oracle->z3,
                     Z3_mk_func_decl(oracle->z3, Z3_mk_string_symbol(oracle->z3, name), count,
                                     sorts, oracle->integer),
                     count, arguments);
}

static void relate(const Oracle *oracle, const Multiple *a, const Multiple *b)
{
    Z3_context z3 = oracle->z3;
    Z3_ast applies =
        both(oracle, Z3_mk_eq(z3, a->step, b->step), Z3_mk_ge(z3, a->step, number(oracle, 0)));
    state(oracle, both(oracle, applies, Z3_mk_lt(z3, a->count, b->count)),
          Z3_mk_le(z3, plus(oracle, a->value, a->step), b->value));
    state(oracle, both(oracle, applies, Z3_mk_lt(z3, b->count, a->count)),
          Z3_mk_le(z3, plus(oracle, b->value, a->step), a->value));
    state(oracle, both(oracle, Z3_mk_eq(z3, a->step, b->step), Z3_mk_eq(z3, a->count, b->count)),
          Z3_mk_eq(z3, a->value, b->value));
}

static void add_multiple(Oracle *oracle, Multiple made)
{
    FOR_EACH (Multiple, other, oracle->multiples)
        if (other->value == made.value && other->step == made.step)
            return;
    relate(oracle, &made, &(Multiple){NULL, number(oracle, 0), made.step, number(oracle, 0)});
    relate(oracle, &made, &(Multiple){NULL, number(oracle, 1), made.step, made.step});
    FOR_EACH (Multiple, other, oracle->multiples)
        if (other->stride == made.stride)
            relate(oracle, &made, other);
    g_array_append_val(oracle->multiples, made);
}

static Z3_ast translate(Oracle *oracle, unsigned item, const Term *term);

static Z3_ast multiple(Oracle *oracle, unsigned item, const Term *count, const Term *stride)
{
    Z3_ast a = translate(oracle, item, count), b = translate(oracle, item, stride);
    if (term_is_number(count))
        return Z3_mk_mul(oracle->z3, 2, (Z3_ast[]){a, b});
    Z3_ast value =
        apply(oracle, '*', 0, 2, count->id < stride->id ? (Z3_ast[]){a, b} : (Z3_ast[]){b, a});
    add_multiple(oracle, (Multiple){stride, a, b, value});
    if (count->level <= stride->level) /* either may be the stride of other multiples */
        add_multiple(oracle, (Multiple){count, b, a, value});
    return value;
}

static bool has_atom(const Term *const *part, const Term *atom)
{
    const Sum product = term_as_product(part);
    bool found = false;
    for (uint32_t i = 0; i < product.count; i++)
        found |= product.parts[i] == atom;
    return found;
}

/* The atom to take out of a sum's products: one that work-items share, and then the commonest. */
static const Term *find_stride(Sum sum)
{
    const Term *best = NULL;
    int best_merit = 0;
    for (uint32_t i = 0; i < sum.count; i++)
        for (uint32_t a = 0; sum.parts[i]->kind == TERM_PRODUCT && a < sum.parts[i]->count; a++) {
            const Term *atom = sum.parts[i]->parts[a];
            int merit = (LEVEL_ITEM - (int)atom->level) * 1000 + (atom->kind != TERM_SYMBOL);
            for (uint32_t j = 0; j < sum.count; j++)
                merit += 2 * has_atom(&sum.parts[j], atom);
            best = merit > best_merit ? atom : best;
            best_merit = MAX(best_merit, merit);
        }
    return best;
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* z*h*w + y*w + x is written (z*h + y)*w + x, the form in which the lemmas apply level by level. */
static Z3_ast translate_sum(Oracle *oracle, unsigned item, const Term *term)
{
    Terms *terms = oracle->terms;
    const Sum sum = term_as_sum(&term);
    const Term *stride = find_stride(sum), *count = term_number(terms, 0),
               *rest = term_number(terms, sum.constant);
    Z3_ast total = number(oracle, sum.constant);
    int64_t unit = 0;
    for (uint32_t i = 0; stride && i < sum.count; i++)
        if (has_atom(&sum.parts[i], stride))
            unit = sum.factors[i] == INT64_MIN ? 1 : common_divisor(ABS(sum.factors[i]), unit);
    for (uint32_t i = 0; i < sum.count; i++) {
        if (!stride) {
            total = plus(oracle, total,
                         multiple(oracle, item, term_number(terms, sum.factors[i]), sum.parts[i]));
        } else if (!unit || !has_atom(&sum.parts[i], stride)) {
            rest = term_add(terms, rest, sum.factors[i], sum.parts[i]);
        } else {
            const Sum product = term_as_product(&sum.parts[i]);
            const Term *others = term_number(terms, 1);
            for (uint32_t a = 0, skipped = 0; a < product.count; a++)
                if (product.parts[a] != stride || skipped++)
                    others = term_multiply(terms, others, product.parts[a]);
            count = term_add(terms, count, sum.factors[i] / unit, others);
        }
    }
    if (!stride)
        return total;
    /* A count that falls is turned into one that rises, so that it meets its like. */
    const int64_t sign = term_as_sum(&count).count && term_as_sum(&count).factors[0] < 0 ? -1 : 1;
    Z3_ast value =
        multiple(oracle, item, term_add(terms, term_number(terms, 0), sign, count), stride);
    return plus(oracle, Z3_mk_mul(oracle->z3, 2, (Z3_ast[]){number(oracle, sign * unit), value}),
                translate(oracle, item, rest));
}

static Z3_ast translate_ratio(Oracle *oracle, unsigned item, const Term *term, const Z3_ast *parts)
{
    Z3_context z3 = oracle->z3;
    Z3_ast value = apply(oracle, term->kind == TERM_QUOTIENT ? '/' : '%', 0, 2, parts),
           zero = number(oracle, 0);
    g_hash_table_insert(oracle->known[item], (void *)term, value);
    const Term *quotient = term_ratio(oracle->terms, TERM_QUOTIENT, term->parts[0], term->parts[1]);
    Z3_ast rest = apply(oracle, '%', 0, 2, parts);
    Z3_ast facts[] = {
        Z3_mk_eq(z3, parts[0],
                 plus(oracle, multiple(oracle, item, quotient, term->parts[1]), rest)),
        Z3_mk_ge(z3, rest, zero), Z3_mk_lt(z3, rest, parts[1]),
        Z3_mk_ge(z3, translate(oracle, item, quotient), zero)};
    state(oracle, both(oracle, Z3_mk_ge(z3, parts[0], zero), Z3_mk_gt(z3, parts[1], zero)),
          Z3_mk_and(z3, 4, facts));
    return value;
}

static Z3_ast bounded(const Oracle *oracle, const Term *term, Z3_ast value)
{
    if (isfinite(term->low))
        state(oracle, NULL, Z3_mk_ge(oracle->z3, value, number(oracle, (int64_t)term->low)));
    if (isfinite(term->high))
        state(oracle, NULL, Z3_mk_le(oracle->z3, value, number(oracle, (int64_t)term->high)));
    return value;
}

static Z3_ast translate_new(Oracle *oracle, unsigned item, const Term *term)
{
    Z3_context z3 = oracle->z3;
    if (term->kind <= TERM_PRODUCT)
        return translate_sum(oracle, item, term);
    Z3_ast parts[3] = {0};
    for (uint32_t i = 0; i < MIN(term->count, 3); i++)
        parts[i] = translate(oracle, item, term->parts[i]);
    switch (term->kind) {
    case TERM_SYMBOL:
        return bounded(oracle, term, apply(oracle, item ? 'b' : 'a', term->value, 0, NULL));
    case TERM_APPLY:
        return bounded(oracle, term, apply(oracle, 'f', term->value, 2, parts));
    case TERM_FLOOR:
        return Z3_mk_div(z3, parts[0], number(oracle, term->value));
    case TERM_MODULO:
        return Z3_mk_mod(z3, parts[0], number(oracle, term->value));
    case TERM_QUOTIENT:
    case TERM_REMAINDER:
        return translate_ratio(oracle, item, term, parts);
    case TERM_CHOICE:
        return Z3_mk_ite(z3, parts[0], parts[1], parts[2]);
    case TERM_TRUTH:
        return term->value ? Z3_mk_true(z3) : Z3_mk_false(z3);
    case TERM_AT_MOST_ZERO:
        return Z3_mk_le(z3, parts[0], number(oracle, 0));
    case TERM_ZERO:
        return Z3_mk_eq(z3, parts[0], number(oracle, 0));
    case TERM_NOT:
        return Z3_mk_not(z3, parts[0]);
    default:
        return both(oracle, parts[0], parts[1]);
    }
}

static Z3_ast translate(Oracle *oracle, unsigned item, const Term *term)
{
    if (term->level == LEVEL_LAUNCH)
        item = 0;
    Z3_ast value = g_hash_table_lookup(oracle->known[item], term);
    if (!value) {
        value = translate_new(oracle, item, term);
        g_hash_table_insert(oracle->known[item], (void *)term, value);
    }
    return value;
}

Formula *formula_of(Oracle *oracle, unsigned item, const Term *term)
{
    return (Formula *)translate(oracle, item, term);
}

Formula *formula_equal(Oracle *oracle, Formula *a, Formula *b)
{
    return (Formula *)Z3_mk_eq(oracle->z3, (Z3_ast)a, (Z3_ast)b);
}

Formula *formula_less(Oracle *oracle, Formula *a, Formula *b)
{
    return (Formula *)Z3_mk_lt(oracle->z3, (Z3_ast)a, (Z3_ast)b);
}

Formula *formula_and(Oracle *oracle, Formula *a, Formula *b)
{
    return (Formula *)both(oracle, (Z3_ast)a, (Z3_ast)b);
}

Formula *formula_or(Oracle *oracle, Formula *a, Formula *b)
{
    return (Formula *)Z3_mk_or(oracle->z3, 2, (Z3_ast[]){(Z3_ast)a, (Z3_ast)b});
}

Formula *formula_not(Oracle *oracle, Formula *a)
{
    return (Formula *)Z3_mk_not(oracle->z3, (Z3_ast)a);
}

void question_assert(Oracle *oracle, Formula *truth)
{
    state(oracle, NULL, (Z3_ast)truth);
}

static void charge(Oracle *oracle)
{
    Z3_context z3 = oracle->z3;
    Z3_stats stats = Z3_solver_get_statistics(z3, oracle->solver);
    Z3_stats_inc_ref(z3, stats);
    unsigned spent = oracle->spent_before;
    for (unsigned i = 0; i < Z3_stats_size(z3, stats); i++)
        if (g_str_equal(Z3_stats_get_key(z3, stats, i), "rlimit count") &&
            Z3_stats_is_uint(z3, stats, i))
            spent = Z3_stats_get_uint_value(z3, stats, i);
    Z3_stats_dec_ref(z3, stats);
    oracle->budget -= MIN(oracle->budget, spent - oracle->spent_before + ASKING_COST);
    oracle->spent_before = spent;
}

static void narrow(const Oracle *oracle, const Z3_ast *switches, bool *in_use, unsigned count)
{
    Z3_ast_vector core = Z3_solver_get_unsat_core(oracle->z3, oracle->solver);
    Z3_ast_vector_inc_ref(oracle->z3, core);
    for (unsigned i = 0; i < count; i++) {
        in_use[i] = false;
        for (unsigned c = 0; c < Z3_ast_vector_size(oracle->z3, core); c++)
            in_use[i] |= Z3_ast_vector_get(oracle->z3, core, c) == switches[i];
    }
    Z3_ast_vector_dec_ref(oracle->z3, core);
}

Answer question_ask(Oracle *oracle, const Term *const *truths, bool *in_use, unsigned count)
{
    Z3_context z3 = oracle->z3;
    if (!oracle->budget)
        return ANSWER_UNDECIDED;
    g_autofree Z3_ast *switches = g_new0(Z3_ast, 2 * (size_t)count + 1);
    Z3_ast *active = switches + count;
    unsigned active_count = 0;
    for (unsigned i = 0; i < count; i++)
        if (in_use[i]) {
            switches[i] = active[active_count++] =
                Z3_mk_const(z3, Z3_mk_int_symbol(z3, (int)truths[i]->id), Z3_mk_bool_sort(z3));
            state(oracle, switches[i], translate(oracle, 0, truths[i]));
        }
    const Z3_lbool result = Z3_solver_check_assumptions(z3, oracle->solver, active_count, active);
    if (oracle->model)
        Z3_model_dec_ref(z3, g_steal_pointer(&oracle->model));
    if (result == Z3_L_FALSE)
        narrow(oracle, switches, in_use, count);
    charge(oracle);
    return result == Z3_L_FALSE  ? ANSWER_IMPOSSIBLE
           : result == Z3_L_TRUE ? ANSWER_POSSIBLE
                                 : ANSWER_UNDECIDED;
}

int64_t question_example(Oracle *oracle, unsigned item, const Term *term)
{
    Z3_context z3 = oracle->z3;
    if (!oracle->model) {
        oracle->model = Z3_solver_get_model(z3, oracle->solver);
        if (!oracle->model)
            return 0;
        Z3_model_inc_ref(z3, oracle->model);
    }
    Z3_ast value = NULL;
    int64_t result = 0;
    if (Z3_model_eval(z3, oracle->model, translate(oracle, item, term), true, &value))
        Z3_get_numeral_int64(z3, value, &result);
    return result;
}
