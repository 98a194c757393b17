/* Arithmetic as a kernel's author thinks of it: nothing wraps, nothing that is divided or compared
 * as unsigned is negative, and `|` joins fields that do not overlap. Such terms describe what is
 * meant, and prove nothing. */
#include "analyzer/symbolic/algebra.h"

#include "analyzer/model/builtins.h"

static const Term *symbol(Encoder *encoder, Meaning meaning, uint32_t index, Depends depends)
{
    const bool is_id = depends & ON_IDS;
    return term_named(encoder->terms, (Term){.meaning = meaning,
                                             .index = index,
                                             .depends = depends,
                                             .low = meaning == MEANS_INPUT ? INT32_MIN : !is_id,
                                             .high = INT32_MAX});
}

Encoder *encoder_ideal(const Flow *flow, const uint64_t global_offset[3], Arena *arena)
{
    const Kernel *kernel = flow->kernel;
    Encoder *encoder = encoder_start(flow, arena);
    Terms *terms = encoder->terms;
    const unsigned read = flow->global_ids | flow->local_ids | flow->group_ids;
    const Term *linear = term_number(terms, 0), *one = term_number(terms, 1);
    encoder->is_ideal = true;
    encoder->geometry.dimensions = g_bit_storage(read);
    for (unsigned d = 3; d-- > 0;) {
        const bool varies = read >> d & 1;
        const Term *size = encoder->local_size[d] =
            varies ? symbol(encoder, MEANS_LOCAL_SIZE, d, ON_SIZE) : one;
        encoder->groups[d] = varies ? symbol(encoder, MEANS_GROUPS, d, ON_SIZE) : one;
        encoder->local_id[d] = varies ? symbol(encoder, MEANS_LOCAL_ID, d, ON_ITEM | ON_X << d)
                                      : term_number(terms, 0);
        encoder->group_id[d] = varies ? symbol(encoder, MEANS_GROUP_ID, d, ON_GROUP | ON_X << d)
                                      : term_number(terms, 0);
        encoder->global_size[d] = term_multiply(terms, encoder->groups[d], size);
        encoder->global_id[d] = term_add(terms, encoder->local_id[d], 1,
                                         term_multiply(terms, encoder->group_id[d], size));
        encoder->geometry.global_offset[d] = global_offset[d];
        linear = term_add(terms, encoder->local_id[d], 1, term_multiply(terms, linear, size));
    }
    encoder->sub_group_size = symbol(encoder, MEANS_SUB_GROUP_SIZE, 0, ON_SIZE);
    encoder->sub_group_id = term_quotient(terms, TERM_QUOTIENT, linear, encoder->sub_group_size);
    encoder->sub_group_local_id =
        term_quotient(terms, TERM_REMAINDER, linear, encoder->sub_group_size);
    for (uint32_t i = 0; i < kernel->input_count; i++)
        if (kernel->inputs[i].type && !kernel->inputs[i].type->scalar.is_float) {
            encoder->inputs[i] = symbol(encoder, MEANS_INPUT, i, flow_input(i));
            encoder->scalars |= flow_input(i);
        }
    return encoder;
}

/* `x & (n - 1)` is `x % n`, and `x & ~(n - 1)` is the rest of x. */
static const Term *masked(Encoder *encoder, const Term *value, const Term *mask)
{
    Terms *terms = encoder->terms;
    const Sum sum = term_as_sum(&mask);
    if (!sum.count && sum.constant < -1 && !(-sum.constant & (-sum.constant - 1)) &&
        !term_is_number(value))
        return term_scale(terms, -sum.constant,
                          term_divide(terms, TERM_FLOOR, value, -sum.constant));
    if (!sum.count || (mask->depends & (ON_IDS | ON_DATA)) ||
        sum.constant != (sum.factors[0] > 0 ? -1 : 0))
        return NULL;
    const Term *modulus = sum.constant ? term_plus(terms, mask, 1) : term_scale(terms, -1, mask);
    const Term *rest = term_quotient(terms, TERM_REMAINDER, value, modulus);
    encoder->powers_of_two |= modulus->depends;
    return sum.constant ? rest : term_add(terms, value, -1, rest);
}

static bool is_flag(const Term *value)
{
    return term_is_number(value) || (value->kind == TERM_CHOICE && term_is_number(value->parts[2]));
}

const Term *encode_ideal(Encoder *encoder, const Instr *instr, const Term *a, const Term *b)
{
    Terms *terms = encoder->terms;
    const Term *result = NULL;
    switch (instr->op) {
    case OP_SDIV:
    case OP_UDIV:
        return term_quotient(terms, TERM_QUOTIENT, a, b);
    case OP_SREM:
    case OP_UREM:
        return term_quotient(terms, TERM_REMAINDER, a, b);
    case OP_SHL:
        return term_multiply(terms, a, term_power(terms, b));
    case OP_LSHR:
    case OP_ASHR:
        return term_quotient(terms, TERM_QUOTIENT, a, term_power(terms, b));
    case OP_ULT:
    case OP_ULE:
        return encode_integer(
            encoder, &(Instr){.op = instr->op == OP_ULT ? OP_SLT : OP_SLE, .type = instr->type}, a,
            b);
    case OP_OR:
        return is_flag(a) || is_flag(b) ? NULL : term_add(terms, a, 1, b);
    case OP_AND:
        /* Clang masks the count of a shift, as OpenCL demands. */
        if (!is_flag(a) && (instr->variant == AND_RESIZES ||
                            (!(a->depends & (ON_IDS | ON_DATA)) && term_is_number(b) &&
                             b->value == instr->type.bits - 1)))
            return a;
        result = masked(encoder, a, b);
        return result ? result : masked(encoder, b, a);
    default:
        return NULL;
    }
}

void encode_remember(Encoder *encoder, Frame *frame, const Instr *instr)
{
    Terms *terms = encoder->terms;
    const Kernel *kernel = encoder->kernel;
    const Targets targets = flow_writes(encoder->flow, instr);
    if (!targets || (targets & encoder->flow->shared) ||
        (instr->op != OP_STORE && instr->op != OP_COPY))
        return;
    const Term *to = encode_value(encoder, frame, kernel_operand(kernel, instr, 0));
    for (uint32_t lane = 0;
         instr->op == OP_STORE && term_is_number(to) && lane + 1 < instr->operands.count; lane++) {
        const Term *place = term_plus(terms, to, (int64_t)lane * scalar_bytes(instr->type));
        /* A variable that is assigned twice is left unknown. */
        const bool is_new = !g_hash_table_contains(encoder->memory, place);
        if ((uint64_t)instr->amount >> lane & 1)
            g_hash_table_insert(
                encoder->memory, (void *)place,
                is_new
                    ? (void *)encode_value(encoder, frame, kernel_operand(kernel, instr, lane + 1))
                    : NULL);
    }
    if (instr->op != OP_COPY || !term_is_number(to))
        return;
    const Term *from = encode_value(encoder, frame, kernel_operand(kernel, instr, 1)),
               *bytes = encode_value(encoder, frame, kernel_operand(kernel, instr, 2));
    for (int64_t at = 0;
         term_is_number(from) && term_is_number(bytes) && at < MIN(bytes->value, 512); at += 4)
        g_hash_table_insert(encoder->memory, (void *)term_plus(terms, to, at),
                            (void *)encode_recall(encoder, term_plus(terms, from, at), 0));
}
