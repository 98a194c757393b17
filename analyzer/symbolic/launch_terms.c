/* Symbols for a launch: its sizes, one work-item's ids, the scalar arguments, and what the user
 * assumes of those. */
#include "analyzer/symbolic/encode.h"

#include "analyzer/model/builtins.h"

#include <math.h>

static const Term *size_term(Encoder *encoder, uint64_t known)
{
    return known ? term_number(encoder->terms, (int64_t)known)
                 : term_symbol(encoder->terms, UNIFORM_IN_LAUNCH, TERM_OPEN, 1, INT32_MAX);
}

static void assume(Encoder *encoder, const Term *truth)
{
    encoder->axioms = term_and(encoder->terms, encoder->axioms, truth);
}

static const Term *id_below(Encoder *encoder, Uniformity uniformity, const Term *size)
{
    const Term *id = term_symbol(encoder->terms, uniformity, size->flags, 0, size->high - 1);
    assume(encoder, term_less(encoder->terms, id, size));
    return id;
}

static const Term *linear(Terms *terms, const Term *const id[3], const Term *const size[3])
{
    return term_add(terms, id[0], 1,
                    term_multiply(terms, size[0],
                                  term_add(terms, id[1], 1, term_multiply(terms, size[1], id[2]))));
}

static void make_ids(Encoder *encoder)
{
    Terms *terms = encoder->terms;
    const Geometry *known = &encoder->geometry;
    for (unsigned d = 0; d < 3; d++) {
        const Term *local = encoder->local_size[d] = size_term(encoder, known->local_size[d]);
        const Term *groups = encoder->groups[d] = size_term(encoder, known->groups[d]);
        const Term *all = term_multiply(terms, groups, local);
        encoder->global_size[d] = all->kind == TERM_PRODUCT || known->global_size[d]
                                      ? size_term(encoder, known->global_size[d])
                                      : all;
        encoder->local_id[d] = id_below(encoder, NON_UNIFORM, local);
        encoder->group_id[d] = id_below(encoder, UNIFORM_IN_GROUP, groups);
        const Term *id = term_add(terms, encoder->local_id[d], 1,
                                  term_multiply(terms, encoder->group_id[d], local));
        encoder->global_id[d] =
            id->kind == TERM_SUM ? id_below(encoder, NON_UNIFORM, encoder->global_size[d]) : id;
        assume(encoder, term_and(terms, term_equal(terms, encoder->global_id[d], id),
                                 term_equal(terms, encoder->global_size[d], all)));
    }
    if (!encoder->flow->sees_sub_groups)
        return;
    encoder->sub_group_size = size_term(encoder, known->sub_group_size);
    encoder->sub_group_local_id = id_below(encoder, NON_UNIFORM, encoder->sub_group_size);
    encoder->sub_group_id = term_symbol(terms, NON_UNIFORM, TERM_OPEN, 0, INT32_MAX);
    assume(encoder, term_equal(terms, linear(terms, encoder->local_id, encoder->local_size),
                               term_add(terms, encoder->sub_group_local_id, 1,
                                        term_multiply(terms, encoder->sub_group_id,
                                                      encoder->sub_group_size))));
}

/* NULL for the size of a buffer. */
static const Term *size_named(const Encoder *encoder, uint32_t slot)
{
    const SizeSlot size = size_of_slot(encoder->kernel, slot);
    switch (size.kind) {
    case SIZE_LOCAL:
        return encoder->local_size[size.index];
    case SIZE_GROUPS:
        return encoder->groups[size.index];
    case SIZE_GLOBAL:
        return encoder->global_size[size.index];
    default:
        return size.kind == SIZE_SUB_GROUP ? encoder->sub_group_size : NULL;
    }
}

/* NULL where the expression goes beyond polynomials. */
static const Term *number_of(Encoder *encoder, const Expression *expression)
{
    Terms *terms = encoder->terms;
    if (expression->kind == EXPR_NAME && expression->slot >= encoder->kernel->input_count)
        return size_named(encoder, expression->slot);
    if (expression->kind == EXPR_NAME) { /* terms hold unsigned values as if they were signed */
        const Term *input = encoder->inputs[expression->slot];
        const Type *type = encoder->kernel->inputs[expression->slot].type;
        if (!input || !type->is_unsigned || input->low >= 0)
            return input;
        return type->scalar.bits <= 32
                   ? term_divide(terms, TERM_MODULO, input, INT64_C(1) << type->scalar.bits)
                   : NULL;
    }
    if (expression->kind == EXPR_NUMBER)
        return expression->number.is_float || expression->number.value > 0x1p62L
                   ? NULL
                   : term_number(terms, (int64_t)expression->number.value);
    if (expression->kind == EXPR_CHOICE) {
        const Term *truth = encode_assumption(encoder, expression->operands[0]),
                   *then = number_of(encoder, expression->operands[1]),
                   *otherwise = number_of(encoder, expression->operands[2]);
        return truth && then && otherwise ? term_choice(terms, truth, then, otherwise) : NULL;
    }
    const Term *a = number_of(encoder, expression->operands[0]),
               *b = number_of(encoder, expression->operands[1]);
    if (!a || !b)
        return NULL;
    const bool by_constant = term_is_number(b) && b->value > 0;
    if (expression->kind == EXPR_ADD || expression->kind == EXPR_SUB)
        return term_add(terms, a, expression->kind == EXPR_ADD ? 1 : -1, b);
    if (expression->kind == EXPR_SHL && by_constant && b->value < 62)
        return term_multiply(terms, a, term_number(terms, INT64_C(1) << b->value));
    if ((expression->kind == EXPR_DIV || expression->kind == EXPR_REM))
        return encode_integer(
            encoder,
            &(Instr){.op = expression->kind == EXPR_DIV ? OP_SDIV : OP_SREM, .type.bits = 64}, a,
            b);
    if (expression->kind == EXPR_MIN || expression->kind == EXPR_MAX)
        return term_choice(
            terms, expression->kind == EXPR_MIN ? term_less(terms, a, b) : term_less(terms, b, a),
            a, b);
    return expression->kind == EXPR_MUL ? term_multiply(terms, a, b) : NULL;
}

const Term *encode_assumption(Encoder *encoder, const Expression *expression)
{
    Terms *terms = encoder->terms;
    const ExpressionKind kind = expression->kind;
    const bool is_logic =
        kind == EXPR_OR || kind == EXPR_AND || kind == EXPR_BIT_OR || kind == EXPR_BIT_AND;
    if (!is_logic && !expression_is_comparison(expression))
        return NULL;
    const Term *a = (is_logic ? encode_assumption : number_of)(encoder, expression->operands[0]);
    const Term *b = (is_logic ? encode_assumption : number_of)(encoder, expression->operands[1]);
    if (!a || !b)
        return NULL;
    switch (kind) {
    case EXPR_OR:
    case EXPR_BIT_OR:
        return term_or(terms, a, b);
    case EXPR_AND:
    case EXPR_BIT_AND:
        return term_and(terms, a, b);
    case EXPR_EQ:
        return term_equal(terms, a, b);
    case EXPR_NE:
        return term_not(terms, term_equal(terms, a, b));
    case EXPR_LE:
        return term_at_most(terms, a, b);
    case EXPR_GE:
        return term_at_most(terms, b, a);
    case EXPR_LT:
        return term_less(terms, a, b);
    default:
        return term_less(terms, b, a);
    }
}

/* An assumption that terms cannot express is left out, which only makes a proof more general. */
static void make_inputs(Encoder *encoder, const Stated *stated)
{
    const Kernel *kernel = encoder->kernel;
    for (uint32_t i = 0; i < kernel->input_count; i++) {
        const Type *type = kernel->inputs[i].type;
        const double half = type ? ldexp(1, type->scalar.bits - 1) : 0;
        if (type && !type->scalar.is_float)
            encoder->inputs[i] = stated->fixed[i] ? term_number(encoder->terms, stated->values[i])
                                                  : term_symbol(encoder->terms, UNIFORM_IN_LAUNCH,
                                                                TERM_OPEN, -half, half - 1);
    }
    for (guint c = 0; c < stated->conditions->len; c++) {
        const Term *truth = encode_assumption(encoder, stated->conditions->pdata[c]);
        if (truth)
            assume(encoder, truth);
    }
}

Encoder *encoder_start(const Flow *flow, Arena *arena)
{
    Encoder *encoder = ARENA_NEW(arena, Encoder, 1);
    *encoder = (Encoder){.flow = flow,
                         .kernel = flow->kernel,
                         .arena = arena,
                         .terms = terms_new(arena),
                         .inputs = ARENA_NEW(arena, const Term *, flow->kernel->input_count),
                         .facts = arena_table(arena, NULL, NULL),
                         .memory = arena_table(arena, NULL, NULL)};
    encoder->axioms = term_truth(encoder->terms, true);
    encoder->root = encode_frame(encoder, NULL, NULL);
    return encoder;
}

Encoder *encoder_new(const Flow *flow, const Stated *stated, Geometry geometry, Arena *arena)
{
    Encoder *encoder = encoder_start(flow, arena);
    encoder->geometry = geometry;
    encoder->uniformity = uniformity_find(flow, arena);
    make_ids(encoder);
    make_inputs(encoder, stated);
    return encoder;
}

const Term *encode_query(Encoder *encoder, const Instr *query, const Term *operand)
{
    Terms *terms = encoder->terms;
    const bool has_dimension = term_is_number(operand) && operand->value >= 0 && operand->value < 3;
    const size_t d = has_dimension ? (size_t)operand->value : 0;
    const Term *offset = term_number(terms, (int64_t)encoder->geometry.global_offset[d]);
    if (query_has_dimension(query->variant) && !has_dimension)
        return NULL;
    if (query_is_of_image(query->variant) && term_is_number(operand)) {
        const uint32_t input =
            image_size_input(encoder->kernel, pointer_object(operand->value), query->variant);
        return input == NONE ? NULL : encoder->inputs[input];
    }
    switch ((Query)query->variant) {
    case QUERY_GLOBAL_ID:
        return term_add(terms, encoder->global_id[d], 1, offset);
    case QUERY_LOCAL_ID:
        return encoder->local_id[d];
    case QUERY_GROUP_ID:
        return encoder->group_id[d];
    case QUERY_GLOBAL_SIZE:
        return encoder->global_size[d];
    case QUERY_LOCAL_SIZE:
    case QUERY_ENQUEUED_SIZE:
        return encoder->local_size[d];
    case QUERY_GROUP_COUNT:
        return encoder->groups[d];
    case QUERY_GLOBAL_OFFSET:
        return offset;
    case QUERY_DIMENSIONS:
        return term_number(terms, encoder->geometry.dimensions);
    case QUERY_GLOBAL_LINEAR_ID:
        return linear(terms, encoder->global_id, encoder->global_size);
    case QUERY_LOCAL_LINEAR_ID:
        return linear(terms, encoder->local_id, encoder->local_size);
    case QUERY_SUB_GROUP_ID:
        return encoder->sub_group_id;
    case QUERY_SUB_GROUP_LOCAL_ID:
        return encoder->sub_group_local_id;
    case QUERY_SUB_GROUP_COUNT:
        return encoder->is_ideal
                   ? term_quotient(terms, TERM_QUOTIENT,
                                   term_multiply(terms, encoder->local_size[0],
                                                 term_multiply(terms, encoder->local_size[1],
                                                               encoder->local_size[2])),
                                   encoder->sub_group_size)
                   : NULL;
    case QUERY_SUB_GROUP_SIZE:
        return encoder->is_ideal ? encoder->sub_group_size : NULL;
    case QUERY_MAX_SUB_GROUP_SIZE:
        return encoder->sub_group_size;
    default:
        return NULL;
    }
}
