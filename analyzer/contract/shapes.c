/* The shapes of a work-group that a kernel gives evidence for. Where it gives none, any shape must
 * do, and a small one is taken. */
#include "analyzer/contract/contract.h"

#include "analyzer/model/builtins.h"

enum {
    FEWEST_ITEMS = 16,
    USUAL_ITEMS = 256,
    MOST_ITEMS = 1024,
    MOST_SHAPES = 16,
    NEARBY = 16, /* references */
    TOTAL = 3    /* as a dimension: the product of the others */
};

typedef enum {
    HINT_WEAK = 1,
    HINT_LIKELY = 2,
    HINT_CERTAIN = 4,
} Hint;

typedef struct {
    Contract *contract;
    const Encoder *encoder;
    uint8_t hints[TOTAL + 1][MOST_ITEMS + 1]; /* the Hints for each size */
    int64_t widest_test[TOTAL + 1];
    uint64_t least_gap[3];                /* 0 for none */
    uint64_t least[3];                    /* `if (local id < 9)` has work for nine */
    int64_t team;                         /* the largest constant that the local id is divided by */
    unsigned hinted, varies, may_be_flat; /* dimensions */
    bool widths_matter, has_group_barrier;
} Evidence;

static void hint(Evidence *evidence, unsigned dimension, int64_t size, Hint strength)
{
    if (size < 2 || size > MOST_ITEMS || (size < 4 && strength != HINT_CERTAIN))
        return;
    evidence->hints[dimension][size] |= strength;
    evidence->hinted |= 1U << dimension;
}

/* A side of a tile, which may have a border or padding. */
static void hint_side(Evidence *evidence, unsigned dimension, int64_t side, Hint strength)
{
    const int64_t round = side > 0 ? INT64_C(1) << (g_bit_storage((gulong)side) - 1) : 0;
    hint(evidence, dimension, side, side == round || side % 8 == 0 ? strength : HINT_WEAK);
    hint(evidence, dimension, round, side == round ? strength : HINT_LIKELY);
    hint(evidence, dimension, side - side % 8, HINT_WEAK);
}

/* The dimension whose local id a term is; TOTAL for a linear id; else NONE. */
static unsigned dimension_of(const Term *ids)
{
    const unsigned axes = ids->depends / ON_X & 7;
    return !axes ? NONE : axes & (axes - 1) ? TOTAL : (unsigned)__builtin_ctz(axes);
}

/* Whether a loop moves a sum as far as the local id does, or by the group's size at a time. */
static bool shares_span(const Evidence *evidence, const Term *term, const Term *id)
{
    const Sum sum = term_as_sum(&term);
    for (uint32_t i = 0; i < sum.count; i++) {
        const Term *rest = term_cancel(evidence->encoder->terms, sum.parts[i],
                                       evidence->encoder->local_size[id->index]);
        if (sum.factors[i] == term_factor(term, id) &&
            (rest ? rest : sum.parts[i])->meaning == MEANS_TRIP)
            return true;
    }
    return false;
}

/* `tile[y]` and `tile[y + 4]`, written by all, are for four rows of work-items. */
static void read_gaps(Evidence *evidence, const Reference *write, const Reference *other)
{
    Terms *terms = evidence->encoder->terms;
    const Term *gap = term_add(terms, other->offset, -1, write->offset);
    const Sum sum = term_as_sum(&write->offset);
    for (uint32_t i = 0; term_is_number(gap) && gap->value > 0 && i < sum.count; i++)
        if (sum.parts[i]->meaning == MEANS_LOCAL_ID && sum.factors[i] > 0 &&
            gap->value % sum.factors[i] == 0 && gap->value >= 4 * sum.factors[i] &&
            !(term_factor(write->offset,
                          term_multiply(terms, evidence->encoder->group_id[sum.parts[i]->index],
                                        evidence->encoder->local_size[sum.parts[i]->index]))))
            evidence->least_gap[sum.parts[i]->index] =
                MIN(evidence->least_gap[sum.parts[i]->index] - 1,
                    (uint64_t)(gap->value / sum.factors[i]) - 1) +
                1;
}

static bool is_in_groups_of_y(const Evidence *evidence, const Term *term, const Term *part)
{
    const Encoder *encoder = evidence->encoder;
    return part == encoder->local_id[1] && !(contract_across(evidence->contract) & 1) &&
           term_factor(term,
                       term_multiply(encoder->terms, encoder->group_id[1], encoder->local_size[1]));
}

/* In `group * 64 + 4 * local`, and in `local + 16 * trip`, the next larger factor spans a group. */
static void read_sum(Evidence *evidence, const Term *term, bool is_in_tile)
{
    const Sum sum = term_as_sum(&term);
    Terms *terms = evidence->encoder->terms;
    for (uint32_t i = 0; i < sum.count; i++) {
        const Term *id = sum.parts[i];
        const int64_t own = ABS(sum.factors[i]);
        const bool is_linear =
            id->meaning == MEANS_LOCAL_ID &&
            term_factor(term, term_multiply(terms, evidence->encoder->local_size[id->index],
                                            evidence->encoder->local_id[!id->index])) &&
            !term_is_number(evidence->encoder->local_id[!id->index]);
        int64_t next = INT64_MAX;
        for (uint32_t j = 0; j < sum.count && id->meaning == MEANS_LOCAL_ID; j++)
            if (sum.parts[j]->kind == TERM_SYMBOL && !term_is_fixed(sum.parts[j]) &&
                ABS(sum.factors[j]) > own)
                next = MIN(next, ABS(sum.factors[j]));
        for (uint32_t j = 0; j < sum.count && id->meaning == MEANS_LOCAL_ID; j++) {
            /* With no group id of its own, x counts inside the rows that the global y numbers. */
            const bool is_row = !id->index && is_in_groups_of_y(evidence, term, sum.parts[j]);
            const Meaning meaning = is_row ? MEANS_GROUP_ID : sum.parts[j]->meaning;
            const int64_t factor = ABS(sum.factors[j]);
            const unsigned dimension = is_linear ? TOTAL : id->index;
            if (factor % own ||
                (meaning != MEANS_GROUP_ID && meaning != MEANS_TRIP && meaning != MEANS_LOCAL_ID))
                continue;
            const bool is_global =
                meaning != MEANS_GROUP_ID &&
                term_factor(term, term_multiply(terms, evidence->encoder->group_id[id->index],
                                                evidence->encoder->local_size[id->index]));
            if (is_in_tile && meaning == MEANS_LOCAL_ID)
                hint_side(evidence, dimension, factor / own, HINT_LIKELY);
            else if (!is_global)
                hint(evidence, dimension, factor / own,
                     factor != next || shares_span(evidence, term, id) ||
                             (factor / own < 4 && meaning == MEANS_TRIP)
                         ? HINT_WEAK
                         : HINT_CERTAIN);
        }
    }
}

/* The outermost subscript of a local array runs over what is left of its size. */
static void read_tile(Evidence *evidence, const Reference *reference)
{
    const Sum sum = term_as_sum(&reference->offset);
    const int64_t size = (int64_t)evidence->contract->stated->sizes[reference->object];
    uint32_t outer = 0;
    for (uint32_t i = 0; i < sum.count; i++)
        outer = ABS(sum.factors[i]) > ABS(sum.factors[outer]) ? i : outer;
    for (uint32_t i = 0; i < sum.count; i++) /* `tile[31 - local id]`, `tile[turn][local id]` */
        if (sum.parts[i]->meaning == MEANS_LOCAL_ID && sum.factors[i] < 0 && sum.constant > 0)
            hint(evidence, sum.parts[i]->index, sum.constant / -sum.factors[i] + 1, HINT_LIKELY);
        else if (sum.parts[i]->meaning == MEANS_LOCAL_ID && sum.count == 2 &&
                 !(sum.parts[outer]->depends & ON_IDS) && sum.parts[outer]->kind != TERM_SYMBOL)
            hint_side(evidence, sum.parts[i]->index, sum.factors[outer] / sum.factors[i],
                      HINT_LIKELY);
    for (uint32_t i = 0; i < sum.count && size; i++) {
        const Term *part = sum.parts[i];
        const int64_t count = size / ABS(sum.factors[i]);
        if (sum.factors[i] != sum.factors[outer] || !(part->depends & ON_ITEM) ||
            (part->depends & ON_DATA))
            continue;
        const unsigned dimension = dimension_of(term_parts_with(evidence->encoder->terms,
                                                                reference->offset, ON_SIZE)) == NONE
                                       ? dimension_of(part)
                                       : TOTAL;
        if (part->kind == TERM_FLOOR)
            hint(evidence, dimension, count * part->value, HINT_LIKELY);
        else if (part->kind != TERM_QUOTIENT)
            hint_side(evidence, dimension, count, count > USUAL_ITEMS ? HINT_WEAK : HINT_LIKELY);
        if (part->meaning == MEANS_LOCAL_ID && sum.constant > 0 && reference->writes &&
            sum.factors[i] > 0)
            hint(evidence, dimension,
                 sum.constant / sum.factors[i] >= 8 ? sum.constant / sum.factors[i]
                                                    : count - 2 * (sum.constant / sum.factors[i]),
                 HINT_LIKELY);
    }
}

/* A test or a division of the local id by a constant is meant to split the group. */
static void read_term(Evidence *evidence, const Term *term)
{
    const bool is_test = term->kind == TERM_AT_MOST_ZERO || term->kind == TERM_ZERO;
    if (!is_test && term->kind != TERM_FLOOR && term->kind != TERM_MODULO)
        return;
    const Term *operand = term->parts[0];
    const Sum sum = term_as_sum(&operand);
    const unsigned dimension = dimension_of(operand);
    read_sum(evidence, operand, false);
    if (is_test && sum.count == 1 && sum.parts[0]->meaning == MEANS_LOCAL_SIZE)
        hint(evidence, sum.parts[0]->index, (ABS(sum.constant) + 1) & ~1, HINT_WEAK);
    if (term->kind == TERM_MODULO && dimension != NONE && (operand->depends & ON_IDS) == ON_IDS &&
        evidence->contract->flow->local)
        hint(evidence, dimension, term->value,
             HINT_LIKELY); /* the local id, worked out from the global one */
    if (dimension == NONE || (operand->depends & (ON_GROUP | ON_INPUTS | ON_DATA)))
        return;
    for (uint32_t i = 0; i < sum.count; i++)
        if (sum.parts[i]->kind == TERM_MODULO)
            return;
    /* A loop that halves from a constant starts at half of the group. */
    int64_t limit =
        ABS(sum.constant / term_unit(term_parts_with(evidence->encoder->terms, operand, ON_ITEM)));
    for (uint32_t i = 0; i < sum.count; i++)
        if (sum.parts[i]->kind == TERM_QUOTIENT && term_is_number(sum.parts[i]->parts[0]))
            limit = sum.parts[i]->parts[0]->value;
    limit += limit & 1;
    if (!is_test) {
        evidence->team = MAX(evidence->team, term->kind == TERM_FLOOR ? term->value : 0);
        hint(evidence, dimension, 4 * term->value, HINT_WEAK);
        hint(evidence, dimension, 2 * term->value, HINT_WEAK);
    } else if (term->kind == TERM_ZERO) {
        hint(evidence, dimension, limit, HINT_LIKELY);
    } else {
        hint(evidence, dimension, limit, HINT_WEAK);
        if (sum.count == 1 && dimension < TOTAL && limit <= USUAL_ITEMS)
            evidence->least[dimension] = MAX(evidence->least[dimension], (uint64_t)limit - 1);
        if (!(operand->depends & ON_TRIP) || ABS(sum.constant) <= 1)
            evidence->widest_test[dimension] =
                MAX(evidence->widest_test[dimension],
                    limit & (limit - 1) || limit > USUAL_ITEMS ? 0 : limit);
    }
}

static void gather(Evidence *evidence)
{
    const Contract *contract = evidence->contract;
    const Flow *flow = contract->flow;
    const Reference *first = (const Reference *)(void *)contract->summary.references->data;
    FOR_EACH (Reference, reference, contract->summary.references) {
        const bool is_in_tile = contract_is_local(contract, reference);
        const Subscripts own = subscripts_of(evidence->encoder->terms, reference->offset, NULL);
        evidence->widths_matter |= reference->instr->flags & INSTR_SUB_GROUP;
        evidence->has_group_barrier |=
            reference->instr->op == OP_BARRIER && !(reference->instr->flags & INSTR_SUB_GROUP);
        for (unsigned a = 0; a < own.count; a++)
            read_sum(evidence, own.subscripts[a], is_in_tile);
        for (const Reference *other = reference - MIN(reference - first, NEARBY);
             reference->writes && other < reference; other++)
            if (other->writes && other->object == reference->object && other->object != NONE)
                read_gaps(evidence, other, reference);
        if (!is_in_tile)
            continue;
        read_tile(evidence, reference);
        /* If all work-items along an axis would store to one element, there can be only one. */
        Depends told_apart = reference->offset->depends;
        for (guint f = 0; f < reference->facts->len; f++)
            told_apart |= ((const Term *)reference->facts->pdata[f])->depends & ON_INPUTS
                              ? 0
                              : ((const Term *)reference->facts->pdata[f])->depends;
        if (reference->instr->op == OP_STORE && (reference->offset->depends & ON_ITEM) &&
            flow->synchronises)
            evidence->may_be_flat |= ~(told_apart / ON_X) & 7;
    }
    for (guint i = 0; i < contract->summary.terms->len; i++) {
        read_term(evidence, contract->summary.terms->pdata[i]);
        evidence->widths_matter |=
            ((const Term *)contract->summary.terms->pdata[i])->meaning == MEANS_SUB_GROUP_SIZE;
    }
    for (unsigned d = 0; d <= TOTAL; d++) {
        hint(evidence, d, 2 * evidence->widest_test[d],
             evidence->widest_test[d] >= FEWEST_ITEMS ? HINT_LIKELY | HINT_WEAK : HINT_WEAK);
        const uint64_t gap = d < TOTAL ? evidence->least_gap[d] : 0;
        hint(evidence, d, (int64_t)gap, HINT_LIKELY);
        /* Each of these is also a limit, so only the least can be certain. */
        bool is_passed = false;
        for (uint64_t size = 1; size <= MOST_ITEMS; size++) {
            uint8_t *hints = &evidence->hints[d][size];
            *hints = is_passed && *hints ? HINT_WEAK : *hints;
            is_passed |= (*hints & HINT_CERTAIN) || size == gap;
        }
    }
}

static bool is_candidate(const Evidence *evidence, unsigned d, uint64_t size)
{
    const Stated *stated = evidence->contract->stated;
    const uint64_t global = stated->global_size.count ? stated->global_size.value[d] : 0;
    if (stated->local_size.count && stated->local_size.value[d])
        return size == stated->local_size.value[d];
    if (!(evidence->varies >> d & 1) || global == 1)
        return size == 1;
    if (size == 1)
        return evidence->varies != 1U << d && (evidence->may_be_flat >> d & 1);
    return global % size == 0 && (!(size & (size - 1)) || evidence->hints[d][size] || global ||
                                  (evidence->varies == 1U << d && evidence->hints[TOTAL][size]));
}

/* Among equals: few work-items, square or wider than tall, and a power of two. */
static int merit_of(const Evidence *evidence, const uint64_t size[3])
{
    const Stated *stated = evidence->contract->stated;
    const uint64_t total = size[0] * size[1] * size[2];
    const uint64_t least = MAX(FEWEST_ITEMS, MAX(2 * stated->lockstep, 2 * stated->sub_group_size));
    const int skew = (int)g_bit_storage(size[0]) - (int)g_bit_storage(size[1]);
    int merit = 16 * evidence->hints[TOTAL][MIN(total, MOST_ITEMS)];
    bool is_one_group = stated->global_size.count && evidence->contract->flow->synchronises;
    for (unsigned d = 0; d < 3; d++) {
        merit += 16 * evidence->hints[d][MIN(size[d], MOST_ITEMS)] +
                 (size[d] == 1 && (evidence->varies >> d & 1) ? 24 : 0);
        merit -= size[d] < evidence->least[d] ? 24 : 0;
        is_one_group &= size[d] == stated->global_size.value[d];
    }
    return merit - 2 * (int)g_bit_storage(total) - (size[1] > 1 ? ABS(skew) + 2 * (skew < 0) : 0) -
           (int)g_bit_storage(size[2]) - (total & (total - 1) ? 12 : 0) -
           (total < least ? (total < FEWEST_ITEMS ? 40 : 12) : 0) + (is_one_group ? 64 : 0) -
           ((int64_t)total <= evidence->team ? 24 : 0) -
           (stated->sub_group_size && total % stated->sub_group_size ? 256 : 0);
}

/* Devices have sub-groups of 8 to 64 work-items, which kernels fill. Four of them give a
 * reduction over sub-groups two steps. */
static void add_shape(const Evidence *evidence, const uint64_t size[3])
{
    static const uint32_t widths[] = {16, 32, 64, 8};
    const uint32_t stated = evidence->contract->stated->sub_group_size;
    const uint64_t total = size[0] * size[1] * size[2];
    Shape shape = {{size[0], size[1], size[2]}, .sub_group_size = stated};
    bool is_hinted = evidence->hints[TOTAL][MIN(total, MOST_ITEMS)];
    for (unsigned d = 0; d < 3; d++) {
        is_hinted |= evidence->hints[d][MIN(size[d], MOST_ITEMS)];
        shape.certain |= evidence->hints[d][MIN(size[d], MOST_ITEMS)] & HINT_CERTAIN ? 1U << d : 0;
    }
    for (unsigned w = 0; w < (evidence->widths_matter && !stated ? G_N_ELEMENTS(widths) : 1); w++) {
        shape.sub_group_size = stated ? stated : widths[w];
        shape.merit = merit_of(evidence, size) - (int)w;
        if (evidence->widths_matter)
            shape.merit -= total % shape.sub_group_size       ? 128
                           : total < 4 * shape.sub_group_size ? 12
                                                              : 0;
        /* A kernel that numbers its sub-groups by y has one in each row. */
        if (evidence->widths_matter && (evidence->contract->local_apart & 2) && size[1] > 1)
            shape.merit += size[0] == shape.sub_group_size ? 32 : 0;
        /* One that spells out a small group, and waits only for its sub-group, has just one. */
        if (evidence->widths_matter && !evidence->has_group_barrier && shape.certain &&
            total == shape.sub_group_size &&
            !g_ptr_array_find(evidence->contract->summary.terms, evidence->encoder->sub_group_id,
                              NULL))
            shape.merit += 16;
        shape.has_evidence =
            is_hinted || evidence->widths_matter ||
            (evidence->hinted && evidence->contract->flow->local && total >= FEWEST_ITEMS);
        g_array_append_val(evidence->contract->shapes, shape);
    }
}

static void enumerate(const Evidence *evidence, uint64_t size[3], unsigned d, uint64_t room)
{
    if (d == 3) {
        add_shape(evidence, size);
        return;
    }
    const Extent *stated = &evidence->contract->stated->local_size;
    const uint64_t fixed = stated->count ? stated->value[d] : 0, most = fixed ? fixed
                                                                        : evidence->varies >> d & 1
                                                                            ? MAX(room, 1)
                                                                            : 1;
    for (size[d] = MAX(fixed, 1); size[d] <= most; size[d]++)
        if (is_candidate(evidence, d, size[d]))
            enumerate(evidence, size, d + 1, room / size[d]);
}

static int compare_merit(const void *left, const void *right)
{
    return ((const Shape *)right)->merit - ((const Shape *)left)->merit;
}

void contract_find_shapes(Contract *contract)
{
    const Flow *flow = contract->flow;
    g_autofree Evidence *evidence = g_new0(Evidence, 1);
    evidence->contract = contract;
    evidence->encoder = contract->summary.encoder;
    /* A kernel that cooperates by some local ids expects the group to extend along those alone. */
    evidence->varies = contract->local_apart && (flow->local || flow->synchronises)
                           ? contract->local_apart & (flow->local_ids | flow->global_ids)
                           : flow->local_ids | flow->global_ids;
    evidence->varies &= ~contract->only_guarded | contract->local_apart;
    gather(evidence);
    enumerate(evidence, (uint64_t[3]){0}, 0, MOST_ITEMS);
    GArray *shapes = contract->shapes;
    if (!shapes->len)
        add_shape(evidence, (const uint64_t[3]){1, 1, 1});
    g_array_sort(shapes, compare_merit);
    for (guint s = shapes->len; s-- > 1;)
        if (!g_array_index(shapes, Shape, s).has_evidence)
            g_array_remove_index(shapes, s);
    g_array_set_size(shapes, MIN(shapes->len, MOST_SHAPES));
}
